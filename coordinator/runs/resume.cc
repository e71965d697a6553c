#include "coordinator/runs/resume.h"

#include <algorithm>
#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/runs/conclusion.h"
#include "coordinator/runs/find_files.h"
#include "coordinator/runs/follow_run.h"
#include "coordinator/runs/publish.h"

namespace boardbench::runs {
namespace {

bool IsWorthAsking(const v1::DeviceRecord& device) {
  return !store::IsCollected(device) &&
         device.given_up().unfinished_status() != v1::CASE_CANCELLED;
}

// The latest run, unless that is over or followed and an earlier one was left
// unfinished.
absl::StatusOr<std::string> RunToResume(const lab::Lab& lab,
                                        const store::Store& store) {
  ASSIGN_OR_RETURN(const std::string latest, store.index().FindRun("latest"));
  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   store.reader().LoadStanding(latest));
  ASSIGN_OR_RETURN(const std::vector<store::RunListing> runs,
                   store.index().ListRuns());
  std::string chosen;
  for (const store::RunListing& run : runs) {
    const bool open =
        !run.finished_unix_s ||
        (run.id == latest && absl::c_any_of(record.devices(), IsWorthAsking));
    if (!open || run.imported ||
        !lab::RunLock::Take(lab.directory(), run.id).ok())
      continue;
    if (chosen.empty()) {
      chosen = run.id;
      continue;
    }
    std::cerr << "An earlier run is unfinished too: `boardbench resume "
              << run.id << "`.\n";
    break;
  }
  return chosen.empty() ? latest : chosen;
}

void AskAgain(const v1::Question& question, archive::GateFlags& gate) {
  gate.fail_above = absl::StrCat(100 * question.limit(), "%");
  if (question.memory()) gate.also.emplace_back("memory");
  if (question.energy()) gate.also.emplace_back("energy");
}

absl::StatusOr<v1::RunRecord> Collect(const lab::Lab& lab,
                                      const v1::RunRecord& past,
                                      const lab::RunLock& lock,
                                      store::Store& store,
                                      const FollowOptions& options) {
  const v1::RunPlan& run = past.plan();
  const Seconds spent(absl::ToDoubleSeconds(
      absl::Now() - absl::FromUnixSeconds(run.started_unix_s())));
  ASSIGN_OR_RETURN(const dispatch::SessionRules rules,
                   RulesFor(options, std::max(spent, Seconds::zero())));
  std::set<std::string> cancelled;
  bool needs_files = false;
  // An agent that was not told that all is stored still keeps its journal.
  ASSIGN_OR_RETURN(
      const std::vector<fleet::Device> devices,
      DevicesOf(lab, past, [&](const v1::DeviceRecord& device) {
        if (device.given_up().unfinished_status() == v1::CASE_CANCELLED)
          cancelled.insert(device.name());
        needs_files |= device.events().empty();
        if (!store::IsCollected(device)) return true;
        if (device.name() == fleet::kLocalDevice)
          return os::Exists(lab.local_agents_path() / run.run_id());
        return !past.has_finished_unix_s();
      }));
  FoundFiles found = needs_files ? FindFiles(run) : FoundFiles();
  ASSIGN_OR_RETURN(
      devices::Reach reach,
      devices::Reach::Open(lab, devices,
                           {.directory = lab.local_agents_path() / run.run_id(),
                            .share_board = options.share_board,
                            .linger = options.detach}));
  std::vector<std::string> reopened;
  for (const fleet::Device& device : devices) {
    if (!cancelled.contains(device.name)) reopened.push_back(device.name);
  }
  if (!reopened.empty())
    RETURN_IF_ERROR(store.writer().ReopenRun(run.run_id(), reopened));
  console::StderrScreen screen;
  screen.Print(
      {devices.empty()
           ? absl::StrCat("Run ", run.run_id(), " has nothing left to collect.")
           : absl::StrCat("Resuming run ", run.run_id(), " on ",
                          Count(devices.size(), "device"))});
  return FollowRun({.plan = {.job = run.job(),
                             .files = std::move(found.files),
                             .secrets = FindSecretsAgain(run)},
                    .devices = devices,
                    .rules = rules,
                    .stop_requests = StopRequestsOf(lock),
                    .past = &past,
                    .lost_files = std::move(found.lost)},
                   std::move(reach), store, screen);
}

}  // namespace

console::CommandResult ResumeRun(const lab::Lab& lab, const std::string& run,
                                 FollowOptions options) {
  if (!os::Exists(lab.store_path()))
    return absl::InvalidArgumentError(
        "this lab has no runs yet; `boardbench run` makes one");
  ASSIGN_OR_RETURN(store::Store store, store::Store::Open(lab.store_path()));
  ASSIGN_OR_RETURN(const std::string id, run.empty()
                                             ? RunToResume(lab, store)
                                             : store.index().FindRun(run));
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(const lab::RunLock lock,
                   lab::RunLock::Take(lab.directory(), id));
  ASSIGN_OR_RETURN(v1::RunRecord record, store.reader().LoadStanding(id));
  if (record.plan().imported())
    return absl::InvalidArgumentError(absl::StrCat(
        "run ", id, " was imported; resume it in the lab that made it"));
  std::vector<fleet::Device> all;
  for (const v1::DeviceRecord& device : record.devices())
    all.push_back({.name = device.name(),
                   .tags = {device.tags().begin(), device.tags().end()}});
  ASSIGN_OR_RETURN(const std::set<std::string> required,
                   RequiredDevices(all, options.require));
  // Such a run is there to be gated.
  for (const v1::Case& job_case : record.plan().job().cases()) {
    if (!record.plan().against_commit().empty() && !options.detach &&
        options.gate.fail_above.empty() && job_case.settings().has_question())
      AskAgain(job_case.settings().question(), options.gate);
  }
  RETURN_IF_ERROR(CheckConclusion(options, record.plan().job(), all));
  if (!options.detach) RETURN_IF_ERROR(PrepareOutput(options.out));
  console::OutliveTerminal();
  console::CatchStopSignals();
  ASSIGN_OR_RETURN(record, Collect(lab, record, lock, store, options));
  return Conclude(lab, record, required, options);
}

}  // namespace boardbench::runs
