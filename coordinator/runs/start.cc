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

namespace boardbench::runs {
namespace {

absl::StatusOr<v1::RunRecord> Measure(const Request& request,
                                      const RunOptions& options,
                                      const lab::RunLock& lock,
                                      devices::Reach reach,
                                      store::Store& store) {
  const v1::Job& job = request.plan.job;
  ASSIGN_OR_RETURN(const dispatch::SessionRules rules,
                   RulesFor(options, Seconds::zero()));
  console::StderrScreen screen;
  screen.Print({absl::StrCat("Run ", job.id(), ": ",
                             DescribeExtent(job, request.devices))});
  return FollowRun({.plan = request.plan,
                    .devices = request.devices,
                    .rules = rules,
                    .stop_requests = StopRequestsOf(lock)},
                   std::move(reach), store, screen);
}

}  // namespace

console::CommandResult StartRun(const lab::Lab& lab, RunOptions options) {
  // Whoever collects a detached run gates it.
  if (options.against && options.gate.fail_above.empty() && !options.detach)
    options.gate.fail_above = "5%";
  ASSIGN_OR_RETURN(Request request, ReadRequest(lab, options));
  RETURN_IF_ERROR(CheckLabel(options.label));
  RETURN_IF_ERROR(CheckConclusion(options, request.plan.job, request.devices));
  for (const std::string& note : request.plan.notes)
    std::cerr << Printable(note) << "\n";
  if (options.dry_run) {
    PrintDryRun(request.plan.job, request.devices, options.json);
    return console::ExitCode::kDone;
  }
  RETURN_IF_ERROR(PrepareOutput(options.out));
  console::OutliveTerminal();
  console::CatchStopSignals();
  v1::RunPlan run = NameRun(request.suite, options, request.plan.job);
  if (request.checkout) run.set_against_commit(request.checkout->commit());
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(const lab::RunLock lock,
                   lab::RunLock::Take(lab.directory(), run.run_id()));
  ASSIGN_OR_RETURN(store::Store store, store::Store::Open(lab.store_path()));
  TidyLocalAgents(lab, store);
  ASSIGN_OR_RETURN(
      devices::Reach reach,
      devices::Reach::Open(lab, request.devices,
                           {.directory = lab.local_agents_path() / run.run_id(),
                            .share_board = options.share_board,
                            .linger = options.detach}));
  RETURN_IF_ERROR(store.writer().BeginRun(run, request.devices));

  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   Measure(request, options, lock, std::move(reach), store));
  return Conclude(lab, record, request.required, options);
}

}  // namespace boardbench::runs
