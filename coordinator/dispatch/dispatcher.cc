#include "coordinator/dispatch/dispatcher.h"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/dispatch/power_meter.h"
#include "coordinator/plan/device_job.h"
#include "coordinator/plan/refusals.h"
#include "coordinator/remote/connection_limit.h"

namespace boardbench::dispatch {
namespace {

constexpr Seconds kTickInterval{0.1};
constexpr Seconds kMeterInterval{0.025};
constexpr Seconds kCancelPatience{5};
// Longer between two ticks, and this process was stopped or its machine asleep.
constexpr Seconds kLongestPause{5};
constexpr int kStartedAtOnce = 8;
constexpr size_t kMostUnstoredBytes = size_t{8} << 20;

class Dispatcher final : public SessionObserver {
 public:
  Dispatcher(const DispatchOptions& options, remote::Network& network,
             store::Store& store, ProgressDisplay& display, const Clock& clock,
             std::mt19937& random)
      : options_(options),
        network_(network),
        store_(store),
        display_(display),
        clock_(clock),
        most_connections_(remote::MostConnections(options.devices)),
        context_{.job = options.plan.job,
                 .rules = options.rules,
                 .network = network,
                 .observer = *this,
                 .clock = clock,
                 .random = random,
                 .secrets = options.plan.secrets,
                 .needs_facts = plan::DependsOnArch(options.plan.job) ||
                                plan::HasLanguageModel(options.plan.job),
                 .files = {options.plan.files, options.lost_files},
                 .places = PlacesOf(options.plan.job),
                 .job_time_limit = JobTimeLimit(options.plan.job),
                 .cleanup_time_limit = CleanupTimeLimit(options.plan.job),
                 .handshakes = remote::HandshakeWindow(clock)} {}

  absl::Status Run() {
    RETURN_IF_ERROR(MakeSessions());
    last_tick_ = clock_.Now();
    while (!AllDone()) {
      network_.Poll(StartSome()       ? Seconds::zero()
                    : meters_.empty() ? kTickInterval
                                      : kMeterInterval);
      for (auto& [device, meter] : meters_) meter.Poll();
      if (clock_.Now() - last_tick_ >= kTickInterval) Tick();
      RETURN_IF_ERROR(Commit());
    }
    return Commit();
  }

  void OnActivity(const std::string& device,
                  const std::string& activity) override {
    display_.OnActivity(device, activity);
  }
  void OnSending(const std::string& device,
                 const std::string& standing) override {
    display_.OnSending(device, standing);
  }
  void OnTrouble(const std::string& device,
                 const std::string& trouble) override {
    if (PowerMeter* meter = MeterOf(device)) meter->ForgetDeviceClock();
    display_.OnTrouble(device, trouble);
  }
  void OnProgress(const std::string& device,
                  const v1::Progress& progress) override {
    PowerMeter* meter = MeterOf(device);
    if (meter != nullptr && progress.has_sent_at_s())
      meter->Synchronize(progress.sent_at_s());
    display_.OnProgress(device, progress);
  }
  void OnEvent(const std::string& device, const v1::Event& event) override {
    v1::Event stored = event;
    PowerMeter* meter = MeterOf(device);
    if (meter != nullptr && event.round().has_telemetry())
      meter->AddTo(*stored.mutable_round()->mutable_telemetry());
    if (event.has_job_finished()) meters_.erase(device);
    unstored_bytes_ += stored.ByteSizeLong();
    commit_due_ |=
        event.has_job_finished() || unstored_bytes_ > kMostUnstoredBytes;
    unstored_.push_back({device, std::move(stored)});
    display_.OnEvent(device, event);
  }
  void OnGivenUp(const std::string& device,
                 const v1::JobFinished& end) override {
    meters_.erase(device);
    commit_due_ = true;
    unstored_.push_back({device, end});
    display_.OnGivenUp(device, end);
  }

 private:
  PowerMeter* MeterOf(const std::string& device) {
    const auto found = meters_.find(device);
    return found == meters_.end() ? nullptr : &found->second;
  }

  absl::Status MakeSessions() {
    std::map<std::string, const v1::DeviceRecord*> past;
    if (options_.past != nullptr) {
      for (const v1::DeviceRecord& record : options_.past->devices())
        past[record.name()] = &record;
    }
    for (const fleet::Device& device : options_.devices) {
      if (!past.contains(device.name)) {
        unstarted_.try_emplace(device.name, device, nullptr, context_);
        continue;
      }
      // One at a time, as a fleet's samples may not fit in memory together.
      v1::DeviceRecord record = *past.at(device.name);
      RETURN_IF_ERROR(
          store_.reader().LoadEvents(options_.plan.job.id(), record));
      unstarted_.try_emplace(device.name, device, &record, context_);
      display_.Recall(record);
    }
    if (unstarted_.size() <= most_connections_) return absl::OkStatus();
    display_.Announce(absl::StrCat("The limit on open files allows ",
                                   Count(most_connections_, "device"),
                                   " at a time, so the others wait their turn; "
                                   "raise it with `ulimit -n`."));
    return absl::OkStatus();
  }

  // Returns whether it started any.
  bool StartSome() {
    int started = 0;
    while (started < kStartedAtOnce && !unstarted_.empty() &&
           sessions_.size() < most_connections_ &&
           context_.handshakes.HasRoom()) {
      DeviceSession& session =
          sessions_.insert(unstarted_.extract(unstarted_.begin()))
              .position->second;
      const fleet::Device& device = session.device();
      if (!device.power_command.empty() && !options_.rules.detach &&
          !session.done())
        meters_.try_emplace(device.name, device.power_command, clock_);
      if (session.WantsToConnect()) session.Connect();
      ++started;
    }
    while (started < kStartedAtOnce && !reconnecting_.empty() &&
           context_.handshakes.HasRoom()) {
      const auto session = sessions_.find(reconnecting_.front());
      in_line_.erase(reconnecting_.front());
      reconnecting_.pop_front();
      if (session == sessions_.end() || !session->second.WantsToConnect())
        continue;
      session->second.Connect();
      ++started;
    }
    return started > 0;
  }

  // Sessions that are done are dropped here, so each is looked at once.
  bool AllDone() {
    while (!sessions_.empty() && sessions_.begin()->second.done()) {
      sessions_.erase(sessions_.begin());
    }
    return sessions_.empty() && unstarted_.empty();
  }

  // Whether to stop waiting for the agents.
  bool HeedStopRequests() {
    const int requests = options_.stop_requests();
    if (!abandon_at_ && requests > 0) {
      abandon_at_ = After(clock_.Now(), kCancelPatience);
      display_.Announce("Cancelling. What was measured is kept.");
      for (auto& [name, session] : sessions_) session.Cancel();
      for (auto& [name, session] : unstarted_) session.Cancel();
    }
    return abandon_at_ && (requests > 1 || clock_.Now() >= *abandon_at_);
  }

  void Tick() {
    const Instant now = clock_.Now();
    const bool slept = now - std::exchange(last_tick_, now) > kLongestPause;
    const bool impatient = HeedStopRequests();
    std::erase_if(sessions_,
                  [](const auto& entry) { return entry.second.done(); });
    const bool only_overdue =
        !slept && absl::c_all_of(sessions_, [](const auto& entry) {
          return entry.second.overdue();
        });
    for (auto& [name, session] : sessions_) {
      if (slept) session.NoteAwoken();
      impatient || only_overdue ? session.Abandon() : session.Tick();
      if (session.WantsToConnect() && in_line_.insert(name).second)
        reconnecting_.push_back(name);
    }
    if (impatient) {
      for (auto& [name, session] : unstarted_) session.Abandon();
      unstarted_.clear();
    }
    display_.Refresh();
    commit_due_ = true;
  }

  // One transaction, and so one sync, for all that came since the last.
  absl::Status Commit() {
    if (!std::exchange(commit_due_, false) || unstored_.empty())
      return absl::OkStatus();
    RETURN_IF_ERROR(store_.writer().Add(options_.plan.job.id(), unstored_));
    for (const store::Arrival& arrival : std::exchange(unstored_, {})) {
      const auto session = sessions_.find(arrival.device);
      if (session != sessions_.end()) session->second.NoteStored();
    }
    unstored_bytes_ = 0;
    return absl::OkStatus();
  }

  const DispatchOptions& options_;
  remote::Network& network_;
  store::Store& store_;
  ProgressDisplay& display_;
  const Clock& clock_;
  const size_t most_connections_;
  DeviceSession::Context context_;
  std::map<std::string, DeviceSession> unstarted_;
  std::map<std::string, DeviceSession> sessions_;
  // In turn, so that devices that stay down cannot crowd out one that is back.
  std::deque<std::string> reconnecting_;
  std::set<std::string> in_line_;
  std::map<std::string, PowerMeter> meters_;
  std::vector<store::Arrival> unstored_;
  size_t unstored_bytes_ = 0;
  bool commit_due_ = false;
  Instant last_tick_;
  std::optional<Instant> abandon_at_;
};

}  // namespace

absl::Status Dispatch(const DispatchOptions& options, remote::Network& network,
                      store::Store& store, ProgressDisplay& display,
                      const Clock& clock, std::mt19937& random) {
  return Dispatcher(options, network, store, display, clock, random).Run();
}

}  // namespace boardbench::dispatch
