#include "coordinator/devices/reserve.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/limits.h"
#include "common/base/random_id.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/config/quantities.h"
#include "coordinator/console/stop_signals.h"
#include "coordinator/devices/reach.h"

namespace boardbench::devices {
namespace {

using Described = absl::StatusOr<v1::DescribeResponse>;

// The dealings with one device.
class Errand {
 public:
  Errand(const fleet::Device& device, const ReserveOptions& options,
         remote::AgentClient& client, std::function<void(bool succeeded)> done)
      : device_(device),
        options_(options),
        client_(client),
        done_(std::move(done)) {}

  void Reserve(Seconds length) {
    length_ = length;
    Describe([this](const v1::DescribeResponse& /*description*/) {
      v1::Job job;
      job.set_id("reservation-" + RandomHex(12));
      job.set_owner(Owner());
      job.set_reserve_s(length_.count());
      client_.Submit(job, Seconds::zero(), [this](const absl::Status& status) {
        status.ok() ? FindAndFollow() : End(false, status.message());
      });
    });
  }

  // A reservation that the user withdraws was not had, and so is a failure.
  void Release(bool withdrawing = false) {
    Describe([this, withdrawing](const v1::DescribeResponse& before) {
      v1::CancelRequest request;
      request.set_by(Owner());
      request.mutable_selection()->set_reservations(true);
      if (!options_.force) request.mutable_selection()->set_owner(Owner());
      client_.Cancel(request,
                     [this, before, withdrawing](
                         const absl::StatusOr<v1::CancelResponse>& reply) {
                       if (!reply.ok())
                         return End(false, reply.status().message());
                       if (withdrawing) return End(false, "withdrawn");
                       OnReleased(before, *reply);
                     });
    });
  }

 private:
  void Describe(const std::function<void(const v1::DescribeResponse&)>& next) {
    client_.Describe(remote::Detail::kFacts,
                     [this, next](const Described& description) {
                       if (!description.ok())
                         return End(false, description.status().message());
                       next(*description);
                     });
  }

  // A renewed reservation keeps the id of the first.
  void FindAndFollow() {
    Describe([this](const v1::DescribeResponse& description) {
      for (const v1::QueuedJob& job : description.queue()) {
        if (!job.has_reserved_for_s() || job.owner() != Owner()) continue;
        return client_.Follow(
            job.id(), 0,
            [this](const v1::FollowResponse& response) {
              OnProgress(response.progress());
            },
            [this](const absl::Status& status) { OnStreamEnded(status); });
      }
      OnStreamEnded(absl::OkStatus());
    });
  }

  void OnProgress(const v1::Progress& progress) {
    if (!waiting_ || progress.state() == v1::Progress::FINISHED) return;
    if (console::StopRequests() > 0) {
      waiting_ = false;
      return Release(/*withdrawing=*/true);
    }
    if (progress.state() == v1::Progress::RUNNING) {
      return End(true, absl::StrCat("yours for ", FormatWait(length_),
                                    "; `boardbench reserve ", device_.name,
                                    " --release` gives it back"));
    }
    // The agent has yet to look whether the board is free.
    if (progress.running_owner().empty() &&
        progress.state() == v1::Progress::QUEUED) {
      return;
    }
    const std::string place = absl::StrCat(
        "waiting behind ", Count(std::max(1U, progress.jobs_ahead()), "job"),
        progress.running_owner().empty() ? "" : "; the board is with ",
        progress.running_owner());
    if (options_.no_wait)
      return End(true, place + ". `boardbench status` shows when it is yours");
    if (std::exchange(last_place_, place) != place)
      std::cerr << device_.name << ": " << Printable(place) << "\n";
  }

  void OnStreamEnded(const absl::Status& status) {
    if (!waiting_) return;
    if (!remote::IsLinkFault(status))
      return End(false, "the reservation has ended already");
    End(false,
        absl::StrCat(status.message(), ". The reservation stays in the queue"));
  }

  void OnReleased(const v1::DescribeResponse& before,
                  const v1::CancelResponse& response) {
    std::vector<std::string> owners;
    for (const v1::QueuedJob& job : response.cancelled())
      owners.push_back(job.owner());
    if (!owners.empty())
      return End(true, absl::StrCat("ended the reservation of ",
                                    absl::StrJoin(owners, ", ")));
    for (const v1::QueuedJob& job : before.queue()) {
      if (job.has_reserved_for_s() && job.owner() != Owner()) {
        return End(false, absl::StrCat("the reservation is ", job.owner(),
                                       "'s; add --force to end it"));
      }
    }
    End(true, "not reserved");
  }

  void End(bool succeeded, absl::string_view text) {
    waiting_ = false;
    std::cout << device_.name << ": " << Printable(StdView(text)) << "\n"
              << std::flush;
    done_(succeeded);
  }

  const fleet::Device& device_;
  const ReserveOptions& options_;
  remote::AgentClient& client_;
  std::function<void(bool succeeded)> done_;
  Seconds length_{};
  bool waiting_ = true;
  std::string last_place_;
};

absl::StatusOr<Seconds> LengthOf(const ReserveOptions& options) {
  if (options.release) return Seconds::zero();
  const std::optional<Seconds> length =
      config::ParseDuration(options.length.value_or(""));
  if (length && *length > Seconds::zero() && *length <= kMaxSettingTime)
    return *length;
  return absl::InvalidArgumentError(
      absl::StrCat("give --for a time with a unit, such as 30m or 1h, of at "
                   "most ",
                   FormatWait(kMaxSettingTime), "; or give --release"));
}

}  // namespace

console::CommandResult ReserveDevices(const lab::Lab& lab,
                                      const ReserveOptions& options) {
  ASSIGN_OR_RETURN(const Seconds length, LengthOf(options));
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> devices,
                   ChooseDevices(lab, {options.selector}));
  RETURN_IF_ERROR(lab.Prepare());
  console::CatchStopSignals();
  // On `local`, an agent stays behind to hold the host's lock. Several hosts
  // may share the lab folder.
  ASSIGN_OR_RETURN(
      const Reach reach,
      Reach::Open(lab, devices,
                  {.directory = lab.local_agents_path() /
                                ("reservations-" + HostOf(Owner())),
                   .linger = true}));
  std::deque<Errand> errands;
  console::ExitCode code = console::ExitCode::kDone;
  reach.AskAll(
      devices, [&](remote::AgentClient& client, size_t i, const auto& done) {
        Errand& errand = errands.emplace_back(
            devices[i], options, client, [&code, done](bool succeeded) {
              if (!succeeded) code = console::ExitCode::kFailed;
              done();
            });
        options.release ? errand.Release() : errand.Reserve(length);
      });
  return code;
}

}  // namespace boardbench::devices
