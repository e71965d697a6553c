#include "coordinator/runs/start.h"

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/devices/reach.h"
#include "coordinator/runs/conclusion.h"
#include "coordinator/runs/dry_run.h"
#include "coordinator/runs/follow_run.h"
#include "coordinator/runs/local_leftovers.h"
#include "coordinator/runs/publish.h"
#include "coordinator/runs/run_identity.h"
#include "coordinator/runs/run_request.h"

namespace boardbench {
namespace {

absl::StatusOr<v1::RunRecord> Measure(const Request& request,
                                      const RunOptions& options,
                                      const RunLock& lock, Reach reach,
                                      Store& store) {
  const v1::Job& job = request.plan.job;
  ASSIGN_OR_RETURN(const SessionRules rules,
                   RulesFor(options, Seconds::zero()));
  StderrScreen screen;
  screen.Print({absl::StrCat("Run ", job.id(), ": ",
                             DescribeExtent(job, request.devices))});
  return FollowRun({.plan = request.plan,
                    .devices = request.devices,
                    .rules = rules,
                    .stop_requests = StopRequestsOf(lock)},
                   std::move(reach), store, screen);
}

}  // namespace

CommandResult StartRun(const Lab& lab, const RunOptions& options) {
  ASSIGN_OR_RETURN(Request request, ReadRequest(lab, options));
  RETURN_IF_ERROR(CheckLabel(options.label));
  RETURN_IF_ERROR(CheckConclusion(options, request.plan.job, request.devices));
  for (const std::string& note : request.plan.notes)
    std::cerr << Printable(note) << "\n";
  if (options.dry_run) {
    PrintDryRun(request.plan.job, request.devices, options.json);
    return ExitCode::kDone;
  }
  RETURN_IF_ERROR(PrepareOutput(options.out));
  OutliveTerminal();
  CatchStopSignals();
  const v1::RunPlan run = NameRun(request.suite, options, request.plan.job);
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(const RunLock lock,
                   RunLock::Take(lab.directory(), run.run_id()));
  ASSIGN_OR_RETURN(Store store, Store::Open(lab.store_path()));
  TidyLocalAgents(lab, store);
  ASSIGN_OR_RETURN(
      Reach reach,
      Reach::Open(lab, request.devices,
                  {.directory = lab.local_agents_path() / run.run_id(),
                   .share_board = options.share_board,
                   .linger = options.detach}));
  RETURN_IF_ERROR(store.writer().BeginRun(run, request.devices));

  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   Measure(request, options, lock, std::move(reach), store));
  return Conclude(lab, record, request.required, options);
}

}  // namespace boardbench
