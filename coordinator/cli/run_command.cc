#include <iostream>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/status_macros.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/dry_run.h"
#include "coordinator/cli/publish.h"
#include "coordinator/cli/reach.h"
#include "coordinator/cli/run_identity.h"
#include "coordinator/cli/run_request.h"
#include "coordinator/cli/stop_signals.h"
#include "coordinator/dispatch/dispatcher.h"
#include "reports/summarize.h"

namespace boardbench {
namespace {

// An error is the store's. What it took before that can still be reported.
absl::Status Measure(const Request& request, Reach reach, Store& store) {
  const v1::Job& job = request.plan.job;
  StderrScreen screen;
  ProgressDisplay display(job, request.devices, screen, MonotonicClock());
  display.Announce(absl::StrCat("Run ", job.id(), ": ",
                                DescribeExtent(job, request.devices)));
  const absl::Status stored =
      Dispatch({.plan = request.plan,
                .devices = request.devices,
                .reconnect_for = request.reconnect_for,
                .stop_requests = StopRequests},
               *reach.network, store, display, MonotonicClock());
  if (LocalAgent* agent = reach.local_agent.get()) {
    if (!stored.ok()) agent->KeepJournal();
    if (const auto death = agent->ExamineDeath()) display.Announce(*death);
  }
  RETURN_IF_ERROR(stored);
  return store.FinishRun(job.id(), absl::ToUnixSeconds(absl::Now()));
}

ExitCode Judge(const Report& report, const std::set<std::string>& required) {
  ExitCode code = ExitCode::kDone;
  std::set<std::string> lacking;
  for (const Result& result : report.results) {
    if (result.status == v1::CASE_OK) continue;
    if (result.status == v1::CASE_UNSUPPORTED) {
      if (!required.contains(result.device)) continue;
      lacking.insert(result.device);
    }
    code = ExitCode::kFailed;
  }
  for (const std::string& device : lacking) {
    std::cerr << "boardbench: " << device
              << " does not support every case, as --require demands\n";
  }
  return code;
}

}  // namespace

CommandResult RunCommand(const Lab& lab, const RunOptions& options) {
  ASSIGN_OR_RETURN(Request request, ReadRequest(lab, options));
  RETURN_IF_ERROR(CheckBaseline(options.baseline, request.devices));
  if (options.dry_run) {
    PrintDryRun(request.plan.job, request.devices, options.json);
    return ExitCode::kDone;
  }
  RETURN_IF_ERROR(PrepareOutput(options.out));
  CatchStopSignals();
  const v1::RunPlan run = NameRun(request.suite, request.plan.job);
  ASSIGN_OR_RETURN(Reach reach, Reach::Open(lab, request.devices, run.run_id(),
                                            options.share_board));
  ASSIGN_OR_RETURN(Store store, Store::Open(lab.store_path()));
  RETURN_IF_ERROR(store.BeginRun(run, request.devices));

  absl::Status outcome = Measure(request, std::move(reach), store);
  ASSIGN_OR_RETURN(v1::RunRecord record, store.LoadRun(run.run_id()));
  const Report report =
      Summarize(std::move(record), {.baseline = options.baseline});
  outcome.Update(Publish(report, run.run_id(), options));
  RETURN_IF_ERROR(outcome);
  return Judge(report, request.required);
}

}  // namespace boardbench
