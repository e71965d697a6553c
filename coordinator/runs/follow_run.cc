#include "coordinator/runs/follow_run.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/config/quantities.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/devices/reach.h"

namespace boardbench::runs {
namespace {

class NoScreen final : public console::Screen {
 public:
  size_t live_rows() const override { return 0; }
  void Print(const console::ScreenLine& /*line*/) override {}
  void Draw(const std::vector<console::ScreenLine>& /*block*/) override {}
};

bool IsSettled(const v1::DeviceRecord& device) {
  return store::IsCollected(device) || device.has_given_up();
}

}  // namespace

bool MayHaveMore(const v1::DeviceRecord& device) {
  const v1::CaseStatus status = device.given_up().unfinished_status();
  const bool never_began =
      device.events().empty() &&
      (status == v1::CASE_CANCELLED || status == v1::CASE_TIMEOUT);
  return !store::IsCollected(device) && !never_began;
}

bool BeganOnThisMachine(const v1::RunPlan& run) {
  return devices::HostOf(run.job().owner()) ==
         devices::HostOf(devices::Owner());
}

absl::StatusOr<std::vector<fleet::Device>> DevicesOf(
    const lab::Lab& lab, const v1::RunRecord& record,
    const std::function<bool(const v1::DeviceRecord&)>& wanted) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  const fleet::Device local{.name = fleet::kLocalDevice};
  std::map<std::string, const fleet::Device*> by_name = {{local.name, &local}};
  for (const fleet::Device& device : fleet) by_name[device.name] = &device;
  std::vector<fleet::Device> devices;
  for (const v1::DeviceRecord& stored : record.devices()) {
    if (!wanted(stored)) continue;
    if (stored.name() == fleet::kLocalDevice &&
        !BeganOnThisMachine(record.plan())) {
      std::cerr << Printable(absl::StrCat(
                       "local: in this run that is ",
                       devices::HostOf(record.plan().job().owner()),
                       "; give this command there"))
                << "\n";
    } else if (const fleet::Device* device = by_name[stored.name()]) {
      devices.push_back(*device);
    } else if (!store::IsCollected(stored)) {
      std::cerr << Printable(stored.name())
                << ": no longer in the fleet; put it back in fleet.toml to "
                   "reach its job\n";
    }
  }
  return devices;
}

absl::StatusOr<dispatch::SessionRules> RulesFor(const FollowOptions& options,
                                                Seconds spent_before) {
  dispatch::SessionRules rules{.detach = options.detach};
  rules.spent = [spent_before, since = SleeplessClock().Now()] {
    return spent_before + Seconds(SleeplessClock().Now() - since);
  };
  if (!options.reconnect_for) return rules;
  const std::optional<Seconds> patience =
      config::ParseDuration(*options.reconnect_for);
  if (!patience)
    return absl::InvalidArgumentError(
        "--reconnect-for needs a time with a unit, such as 30s or 10m");
  rules.reconnect_for = *patience;
  rules.first_contact_for = std::max(rules.first_contact_for, *patience);
  return rules;
}

std::function<int()> StopRequestsOf(const lab::RunLock& lock) {
  return [&lock] {
    return std::max(console::StopRequests(), lock.CancelRequested() ? 1 : 0);
  };
}

absl::StatusOr<v1::RunRecord> FollowRun(
    const dispatch::DispatchOptions& options, devices::Reach reach,
    store::Store& store, console::Screen& screen) {
  const std::string& id = options.plan.job.id();
  const auto resumable = [&](const absl::Status& error) {
    return absl::InternalError(absl::StrCat(
        error.message(),
        ". No result is lost: once that is mended, `boardbench resume ", id,
        "` completes the run"));
  };
  dispatch::ProgressDisplay display(options.plan.job, options.devices, screen,
                                    MonotonicClock());
  std::mt19937 random(std::random_device{}());
  const absl::Status stored = dispatch::Dispatch(
      options, *reach.network, store, display, SleeplessClock(), random);
  reach.network.reset();
  if (!stored.ok()) return resumable(stored);
  ASSIGN_OR_RETURN(v1::RunRecord record, store.reader().LoadStanding(id));
  for (const v1::DeviceRecord& device : record.devices()) {
    if (device.name() != fleet::kLocalDevice || !reach.local_agent) continue;
    if (const auto& death = reach.local_agent->death())
      display.Announce(*death);
    if (!MayHaveMore(device)) reach.local_agent->Discard();
  }
  reach.local_agent.reset();
  if (!absl::c_all_of(record.devices(), IsSettled)) return record;
  if (!record.has_finished_unix_s()) {
    record.set_finished_unix_s(absl::ToUnixSeconds(absl::Now()));
  } else if (options.devices.empty()) {
    return record;
  }
  // Again if a device was heard after the end, so that the history has it.
  const absl::Status finished =
      store.writer().FinishRun(id, record.finished_unix_s());
  if (!finished.ok()) return resumable(finished);
  return record;
}

absl::Status CollectCancelled(const std::vector<fleet::Device>& cancelled,
                              const std::vector<fleet::Device>& reachable,
                              devices::Reach reach, store::Store& store,
                              const std::string& run_id) {
  v1::JobFinished end;
  end.set_unfinished_status(v1::CASE_CANCELLED);
  end.set_reason(
      "the run was cancelled, but the agent did not confirm it; `boardbench "
      "cancel` tries again");
  std::vector<store::Arrival> marks;
  marks.reserve(cancelled.size());
  for (const fleet::Device& device : cancelled)
    marks.push_back({device.name, end});
  RETURN_IF_ERROR(store.writer().Add(run_id, marks));
  ASSIGN_OR_RETURN(const v1::RunRecord past,
                   store.reader().LoadOutline(run_id));
  NoScreen screen;
  return FollowRun({.plan = {.job = past.plan().job()},
                    .devices = reachable,
                    .stop_requests = [] { return 1; },
                    .past = &past},
                   std::move(reach), store, screen)
      .status();
}

}  // namespace boardbench::runs
