#include "coordinator/runs/cancel.h"

#include <algorithm>
#include <functional>
#include <iostream>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/devices/reach.h"
#include "coordinator/runs/follow_run.h"

namespace boardbench::runs {
namespace {

// Longer than a coordinator waits for its agents to confirm.
constexpr Seconds kFollowerPatience{8};

using Cancelled = absl::StatusOr<v1::CancelResponse>;

void Say(const fleet::Device& device, absl::string_view text) {
  std::cout << device.name << ": " << Printable(StdView(text)) << "\n";
}

absl::string_view ReplyText(const Cancelled& reply, bool discard) {
  if (!reply.ok()) return reply.status().message();
  return discard || !reply->cancelled().empty() ? "cancelled"
                                                : "nothing was left to cancel";
}

struct Replies {
  // The devices that cancelled the job or do not have it.
  std::vector<fleet::Device> answered;
  // How many of them had it.
  size_t confirmed = 0;
};

Replies CancelJob(const devices::Reach& reach,
                  const std::vector<fleet::Device>& devices,
                  const std::string& id, bool discard = false) {
  v1::CancelRequest request;
  request.set_discard(discard);
  request.set_job_id(id);
  request.set_by(devices::Owner());
  Replies replies;
  reach.AskAll(devices,
               [&](remote::AgentClient& client, size_t i, const auto& done) {
                 client.Cancel(request, [&, i, done](const Cancelled& reply) {
                   if (reply.ok() || absl::IsNotFound(reply.status()))
                     replies.answered.push_back(devices[i]);
                   if (reply.ok()) ++replies.confirmed;
                   Say(devices[i], ReplyText(reply, discard));
                   done();
                 });
               });
  return replies;
}

absl::StatusOr<bool> HasRun(const lab::Lab& lab, const std::string& name) {
  if (!os::Exists(lab.store_path())) return false;
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  return store.index().HasRun(name);
}

// On all of the run's devices, or on `only` those.
console::CommandResult CancelRun(const lab::Lab& lab, const std::string& name,
                                 const std::set<std::string>* only) {
  ASSIGN_OR_RETURN(store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(const std::string id, store.index().FindRun(name));
  ASSIGN_OR_RETURN(v1::RunRecord record, store.reader().LoadStanding(id));
  const auto open = [&](const v1::DeviceRecord& device) {
    return !store::IsCollected(device) && !record.plan().imported() &&
           (only == nullptr || only->contains(device.name()));
  };
  ASSIGN_OR_RETURN(std::vector<fleet::Device> devices,
                   DevicesOf(lab, record, open));
  if (absl::c_none_of(record.devices(), open)) {
    std::cout << "No device has a job of run " << id << " left.\n";
    return console::ExitCode::kDone;
  }
  RETURN_IF_ERROR(lab.Prepare());
  const absl::StatusOr<lab::RunLock> lock =
      only == nullptr
          ? lab::RunLock::TakeOver(lab.directory(), id, kFollowerPatience)
          : lab::RunLock::Take(lab.directory(), id);
  // Its follower may have done the work.
  ASSIGN_OR_RETURN(record, store.reader().LoadStanding(id));
  const auto still_open =
      static_cast<size_t>(absl::c_count_if(record.devices(), open));
  std::set<std::string> collected;
  for (const v1::DeviceRecord& device : record.devices()) {
    if (store::IsCollected(device)) collected.insert(device.name());
  }
  std::erase_if(devices, [&](const fleet::Device& device) {
    if (collected.contains(device.name)) Say(device, "cancelled");
    return collected.contains(device.name);
  });
  if (devices.empty())
    return still_open == 0 ? console::ExitCode::kDone
                           : console::ExitCode::kFailed;
  ASSIGN_OR_RETURN(
      devices::Reach reach,
      devices::Reach::Open(lab, devices,
                           {.directory = lab.local_agents_path() / id}));
  const Replies replies = CancelJob(reach, devices, id);
  if (lock.ok()) {
    RETURN_IF_ERROR(CollectCancelled(devices, replies.answered,
                                     std::move(reach), store, id));
  } else if (replies.confirmed < replies.answered.size()) {
    std::cerr
        << "The coordinator that follows the run may yet give the job to a "
           "device that lacks it. "
           "Cancel again then, or end the whole run with `boardbench cancel "
        << id << "`.\n";
    return console::ExitCode::kFailed;
  }
  return replies.answered.size() == still_open ? console::ExitCode::kDone
                                               : console::ExitCode::kFailed;
}

// Each run has its own agent on `local`.
console::CommandResult CancelOnLocal(const lab::Lab& lab) {
  const std::set<std::string> local = {fleet::kLocalDevice};
  std::vector<std::string> runs;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(lab.local_agents_path(), ignored)) {
    ASSIGN_OR_RETURN(const bool is_run, HasRun(lab, entry.path().filename()));
    if (is_run) runs.push_back(entry.path().filename());
  }
  if (runs.empty()) Say({.name = fleet::kLocalDevice}, "no job to cancel");
  // The newest first, so that none gets the board in between.
  absl::c_sort(runs, std::greater());
  console::ExitCode code = console::ExitCode::kDone;
  for (const std::string& run : runs) {
    ASSIGN_OR_RETURN(const console::ExitCode outcome,
                     CancelRun(lab, run, &local));
    code = std::max(code, outcome);
  }
  return code;
}

void SayCancelled(const fleet::Device& device,
                  const v1::DescribeResponse& before,
                  const v1::CancelResponse& response) {
  for (const v1::QueuedJob& job : response.cancelled())
    Say(device, absl::StrCat("cancelled run ", job.id(), " of ", job.owner()));
  if (response.cancelled().empty()) Say(device, "no job to cancel");
  for (const v1::QueuedJob& job : before.queue()) {
    if (job.has_reserved_for_s())
      Say(device, absl::StrCat("the reservation of ", job.owner(),
                               " stays; `boardbench reserve ", device.name,
                               " --release` ends it"));
  }
}

console::CommandResult CancelEveryJob(
    const lab::Lab& lab, const std::vector<fleet::Device>& devices) {
  ASSIGN_OR_RETURN(const devices::Reach reach,
                   devices::Reach::Open(lab, devices));
  v1::CancelRequest request;
  request.mutable_selection()->set_jobs(true);
  request.set_by(devices::Owner());
  console::ExitCode code = console::ExitCode::kDone;
  reach.AskAll(devices, [&](remote::AgentClient& client, size_t i,
                            const auto& done) {
    const auto fail = [&, i, done](absl::string_view why) {
      Say(devices[i], why);
      code = console::ExitCode::kFailed;
      done();
    };
    client.Describe(
        remote::Detail::kGreeting,
        [&, i, done, fail](const absl::StatusOr<v1::DescribeResponse>& before) {
          if (!before.ok()) return fail(before.status().message());
          client.Cancel(request,
                        [&, i, done, fail, before](const Cancelled& reply) {
                          if (!reply.ok())
                            return fail(reply.status().message());
                          SayCancelled(devices[i], *before, *reply);
                          done();
                        });
        });
  });
  return code;
}

}  // namespace

console::CommandResult CancelJobs(const lab::Lab& lab, const std::string& run,
                                  const std::vector<std::string>& on,
                                  bool discard) {
  if (discard && (run.empty() || on.empty())) {
    return absl::InvalidArgumentError(
        "--discard needs a run's whole id, and its devices after --on");
  }
  if (on.empty()) return CancelRun(lab, run.empty() ? "latest" : run, nullptr);
  ASSIGN_OR_RETURN(std::vector<fleet::Device> devices,
                   devices::ChooseDevices(lab, on));
  // Without a store that can be read, the agents may still know it by its id.
  if (!run.empty() && !discard && HasRun(lab, run).value_or(false)) {
    std::set<std::string> names;
    for (const fleet::Device& device : devices) names.insert(device.name);
    return CancelRun(lab, run, &names);
  }
  if (!run.empty()) {
    // Another lab's run, by the id that `status` shows.
    ASSIGN_OR_RETURN(const devices::Reach reach,
                     devices::Reach::Open(lab, devices));
    const Replies replies = CancelJob(reach, devices, run, discard);
    if (replies.answered.size() < devices.size())
      return console::ExitCode::kFailed;
    if (replies.confirmed > 0) return console::ExitCode::kDone;
    std::cerr << "Nothing was cancelled: neither this lab nor those devices' "
                 "agents know a run "
              << Printable(run) << ". `boardbench status` shows the ids.\n";
    return console::ExitCode::kFailed;
  }
  console::ExitCode code = console::ExitCode::kDone;
  if (std::erase_if(devices, std::mem_fn(&fleet::Device::is_local)) > 0) {
    ASSIGN_OR_RETURN(code, CancelOnLocal(lab));
  }
  ASSIGN_OR_RETURN(const console::ExitCode outcome,
                   CancelEveryJob(lab, devices));
  return std::max(code, outcome);
}

}  // namespace boardbench::runs
