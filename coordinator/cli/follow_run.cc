#include "coordinator/cli/follow_run.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/cli/gate.h"
#include "coordinator/cli/history_source.h"
#include "coordinator/cli/publish.h"
#include "coordinator/cli/stop_signals.h"
#include "coordinator/config/quantities.h"
#include "reports/summarize.h"

namespace boardbench {
namespace {

ExitCode Judge(const Report& report, const std::set<std::string>& required,
               size_t allow_unreachable) {
  ExitCode code = ExitCode::kDone;
  std::set<std::string> down;
  std::set<std::string> lacking;
  for (const Result& result : report.results) {
    if (result.status == v1::CASE_OK) continue;
    if (result.status == v1::CASE_UNREACHABLE) {
      down.insert(result.device);
      if (down.size() <= allow_unreachable &&
          down.size() < report.devices.size())
        continue;
    }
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

bool IsSettled(const v1::DeviceRecord& device) {
  return IsCollected(device) || device.has_given_up();
}

// Whether `resume` could get more from the device.
bool MayHaveMore(const v1::DeviceRecord& device) {
  const v1::CaseStatus status = device.given_up().unfinished_status();
  const bool never_began =
      device.events().empty() &&
      (status == v1::CASE_CANCELLED || status == v1::CASE_TIMEOUT);
  return !IsCollected(device) && !never_began;
}

CommandResult Detach(const v1::RunRecord& record, const RunOptions& options) {
  const std::string& id = record.plan().run_id();
  std::cout << (options.json ? absl::StrCat("{\"run_id\": \"", id, "\"}") : id)
            << "\n";
  std::cerr << "`boardbench resume " << id
            << "` collects the results, and `boardbench cancel " << id
            << "` ends the run.\n";
  return absl::c_any_of(record.devices(),
                        std::mem_fn(&v1::DeviceRecord::has_given_up))
             ? ExitCode::kFailed
             : ExitCode::kDone;
}

}  // namespace

bool IsCollected(const v1::DeviceRecord& device) {
  return !device.events().empty() &&
         device.events().rbegin()->has_job_finished();
}

absl::StatusOr<std::vector<Device>> DevicesOf(
    const Lab& lab, const v1::RunRecord& record,
    const std::function<bool(const v1::DeviceRecord&)>& wanted) {
  ASSIGN_OR_RETURN(const std::vector<Device> fleet, lab.LoadFleet());
  const Device local{.name = kLocalDevice};
  std::map<std::string, const Device*> by_name = {{local.name, &local}};
  for (const Device& device : fleet) by_name[device.name] = &device;
  std::vector<Device> devices;
  for (const v1::DeviceRecord& stored : record.devices()) {
    if (!wanted(stored)) continue;
    if (const Device* device = by_name[stored.name()]) {
      devices.push_back(*device);
    } else if (!IsCollected(stored)) {
      std::cerr << Printable(stored.name())
                << ": no longer in the fleet; put it back in fleet.toml to "
                   "reach its job\n";
    }
  }
  return devices;
}

absl::StatusOr<SessionRules> RulesFor(const RunOptions& options,
                                      Seconds spent_before) {
  SessionRules rules{.detach = options.detach};
  rules.spent = [spent_before, since = MonotonicClock().Now()] {
    return spent_before + Seconds(MonotonicClock().Now() - since);
  };
  if (!options.reconnect_for) return rules;
  const std::optional<Seconds> patience = ParseDuration(*options.reconnect_for);
  if (!patience)
    return absl::InvalidArgumentError(
        "--reconnect-for needs a time with a unit, such as 30s or 10m");
  rules.reconnect_for = *patience;
  rules.first_contact_for = std::max(rules.first_contact_for, *patience);
  return rules;
}

std::function<int()> StopRequestsOf(const RunLock& lock) {
  return [&lock] {
    return std::max(StopRequests(), lock.CancelRequested() ? 1 : 0);
  };
}

absl::StatusOr<v1::RunRecord> FollowRun(const DispatchOptions& options,
                                        Reach reach, Store& store,
                                        Screen& screen) {
  const std::string& id = options.plan.job.id();
  const auto resumable = [&](const absl::Status& error) {
    return absl::InternalError(absl::StrCat(
        error.message(),
        ". No result is lost: once that is mended, `boardbench resume ", id,
        "` completes the run"));
  };
  ProgressDisplay display(options.plan.job, options.devices, screen,
                          MonotonicClock());
  const absl::Status stored =
      Dispatch(options, *reach.network, store, display, MonotonicClock());
  reach.network.reset();
  if (!stored.ok()) return resumable(stored);
  ASSIGN_OR_RETURN(v1::RunRecord record, store.LoadRun(id));
  for (const v1::DeviceRecord& device : record.devices()) {
    if (device.name() != kLocalDevice || !reach.local_agent) continue;
    if (const auto& death = reach.local_agent->death())
      display.Announce(*death);
    if (!MayHaveMore(device)) reach.local_agent->Discard();
  }
  reach.local_agent.reset();
  if (record.has_finished_unix_s() ||
      !absl::c_all_of(record.devices(), IsSettled))
    return record;
  record.set_finished_unix_s(absl::ToUnixSeconds(absl::Now()));
  const absl::Status finished = store.FinishRun(id, record.finished_unix_s());
  if (!finished.ok()) return resumable(finished);
  return record;
}

CommandResult Conclude(const Lab& lab, v1::RunRecord record,
                       const std::set<std::string>& required,
                       const RunOptions& options) {
  if (options.detach) return Detach(record, options);
  const std::string id = record.plan().run_id();
  const size_t left = absl::c_count_if(record.devices(), MayHaveMore);
  Report report = Summarize(std::move(record), {.baseline = options.baseline});
  AddHistories(lab, report);
  RETURN_IF_ERROR(Publish(report, id, options));
  if (left > 0)
    std::cerr << "`boardbench resume " << id << "` tries again for "
              << Count(left, "device") << ".\n";
  ASSIGN_OR_RETURN(const ExitCode gate, GateVariants(report, options));
  return std::max(gate,
                  Judge(report, required, options.gate.allow_unreachable));
}

void TidyLocalAgents(const Lab& lab, const Store& store) {
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(lab.local_agents_path(), ignored)) {
    if (!entry.is_directory(ignored)) continue;
    const std::string name = entry.path().filename();
    const absl::StatusOr<RunLock> lock = LockRun(lab, name);
    if (!lock.ok()) continue;
    const absl::Status found = store.FindRun(name).status();
    if (absl::IsInvalidArgument(found))
      LocalAgent::RemoveIfDeserted(entry.path());
    if (found.ok()) {
      std::cerr << Printable(absl::StrCat(
                       "Run ", name,
                       " on local is not collected yet; `boardbench resume ",
                       name, "` does that, and `cancel` ends it."))
                << "\n";
    }
  }
}

}  // namespace boardbench
