#include "coordinator/runs/start.h"

#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/devices/outside_runtimes.h"
#include "coordinator/devices/reach.h"
#include "coordinator/runs/conclusion.h"
#include "coordinator/runs/dry_run.h"
#include "coordinator/runs/follow_run.h"
#include "coordinator/runs/local_leftovers.h"
#include "coordinator/runs/publish.h"
#include "coordinator/runs/run_identity.h"
#include "coordinator/runs/run_request.h"
#include "reports/wording/wording.h"

namespace boardbench::runs {
namespace {

// Each kind of file has a line, lest a thousand images hide the rest.
void TellWhatIsShared(const Request& request, const RunOptions& options) {
  if (request.shared_data.empty()) return;
  constexpr size_t kMostNamed = 3;
  std::map<os::Path, std::vector<std::string>> by_kind;
  for (const os::Path& file : request.shared_data)
    by_kind[file.extension()].push_back(file);
  std::cerr << "Not compared: both sides use the present form of "
            << Count(request.shared_data.size(), "file") << " that "
            << Printable(*options.against)
            << " lacks. If one is part of the change, commit it and send it "
               "with `files` or --file.\n";
  for (const auto& [kind, files] : by_kind)
    std::cerr << "  " << Printable(wording::ListText(files, kMostNamed))
              << "\n";
}

void LendLanguageModels(const plan::Plan& plan,
                        const remote::LocalAgent& agent) {
  for (const v1::Case& job_case : plan.job.cases()) {
    if (!job_case.task().has_language()) continue;
    for (const auto& [name, file] : job_case.files()) {
      const os::Path& path = plan.files.at(file.sha256()).path;
      if (!path.empty()) agent.Lend(path, file.sha256());
    }
  }
}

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

console::CommandResult StartRun(
    const lab::Lab& lab, RunOptions options,
    const std::function<absl::Status(const v1::RunPlan&)>& announce) {
  // Whoever collects a detached run gates it.
  if (options.against && options.gate.fail_above.empty() && !options.detach)
    options.gate.fail_above = "5%";
  ASSIGN_OR_RETURN(Request request, ReadRequest(lab, options));
  RETURN_IF_ERROR(CheckLabel(options.label));
  RETURN_IF_ERROR(CheckConclusion(options, request.plan.job, request.devices));
  RETURN_IF_ERROR(
      devices::CheckOutsideRuntimes(lab, options.on, request.plan.job));
  for (const std::string& note : request.plan.notes)
    std::cerr << Printable(note) << "\n";
  TellWhatIsShared(request, options);
  if (options.dry_run) {
    PrintDryRun(request.plan.job, request.suite.need, request.devices,
                options.json);
    return console::ExitCode::kDone;
  }
  if (options.writes_files) RETURN_IF_ERROR(PrepareOutput(options.out));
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
  // A checkout goes with this process, and after --detach the user may think
  // the files free to move.
  if (reach.local_agent && !options.detach && !request.checkout)
    LendLanguageModels(request.plan, *reach.local_agent);
  if (announce) RETURN_IF_ERROR(announce(run));
  RETURN_IF_ERROR(store.writer().BeginRun(run, request.devices));

  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   Measure(request, options, lock, std::move(reach), store));
  console::CommandResult result =
      Conclude(lab, record, request.required, options);
  // Again, as it limits the verdict.
  if (!options.detach) TellWhatIsShared(request, options);
  return result;
}

}  // namespace boardbench::runs
