#include "coordinator/dispatch/dispatcher.h"

#include <map>
#include <optional>
#include <string>

#include "coordinator/dispatch/power_meter.h"

namespace boardbench {
namespace {

constexpr Seconds kTickInterval{0.1};
constexpr Seconds kMeterInterval{0.025};
constexpr Seconds kCancelPatience{5};

class Dispatcher final : public SessionObserver {
 public:
  Dispatcher(const DispatchOptions& options, Network& network, Store& store,
             ProgressDisplay& display, const Clock& clock)
      : options_(options),
        network_(network),
        store_(store),
        display_(display),
        clock_(clock) {}

  absl::Status Run() {
    const DeviceSession::Context context{
        .plan = options_.plan,
        .network = network_,
        .observer = *this,
        .clock = clock_,
        .reconnect_for = options_.reconnect_for};
    for (const Device& device : options_.devices) {
      sessions_.try_emplace(device.name, device, context);
      if (!device.power_command.empty())
        meters_.try_emplace(device.name, device.power_command, clock_);
    }
    Instant next_tick = clock_.Now();
    while (!AllDone()) {
      network_.Poll(meters_.empty() ? kTickInterval : kMeterInterval);
      for (auto& [device, meter] : meters_) meter.Poll();
      if (clock_.Now() >= next_tick) {
        next_tick = After(clock_.Now(), kTickInterval);
        Tick();
      }
      Commit();
    }
    return store_status_;
  }

  void OnActivity(const std::string& device,
                  const std::string& activity) override {
    if (PowerMeter* meter = MeterOf(device)) meter->ForgetDeviceClock();
    display_.OnActivity(device, activity);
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
    unstored_.push_back({device, std::move(stored)});
    display_.OnEvent(device, event);
  }
  void OnGivenUp(const std::string& device,
                 const v1::JobFinished& end) override {
    meters_.erase(device);
    unstored_.push_back({device, end});
    display_.OnGivenUp(device, end);
  }

 private:
  PowerMeter* MeterOf(const std::string& device) {
    const auto found = meters_.find(device);
    return found == meters_.end() ? nullptr : &found->second;
  }

  // Sessions that are done are dropped here, so each is looked at once.
  bool AllDone() {
    while (!sessions_.empty() && sessions_.begin()->second.done()) {
      sessions_.erase(sessions_.begin());
    }
    return sessions_.empty();
  }

  void Tick() {
    const int requests = options_.stop_requests();
    if (!abandon_at_ && (requests > 0 || !store_status_.ok())) {
      abandon_at_ = After(clock_.Now(), kCancelPatience);
      display_.Announce("Cancelling. What was measured is kept.");
      for (auto& [name, session] : sessions_) session.Cancel();
    }
    const bool abandon =
        abandon_at_ && (requests > 1 || clock_.Now() >= *abandon_at_);
    for (auto& [name, session] : sessions_) {
      abandon ? session.Abandon() : session.Tick();
    }
    display_.Refresh();
  }

  // One transaction, and so one sync, for all that came since the last.
  void Commit() {
    if (!unstored_.empty() && store_status_.ok()) {
      store_status_ = store_.Add(options_.plan.job.id(), unstored_);
    }
    for (const Arrival& arrival : unstored_) {
      if (store_status_.ok()) sessions_.at(arrival.device).NoteStored();
    }
    unstored_.clear();
  }

  const DispatchOptions& options_;
  Network& network_;
  Store& store_;
  ProgressDisplay& display_;
  const Clock& clock_;
  std::map<std::string, DeviceSession> sessions_;
  std::map<std::string, PowerMeter> meters_;
  std::vector<Arrival> unstored_;
  absl::Status store_status_;
  std::optional<Instant> abandon_at_;
};

}  // namespace

absl::Status Dispatch(const DispatchOptions& options, Network& network,
                      Store& store, ProgressDisplay& display,
                      const Clock& clock) {
  return Dispatcher(options, network, store, display, clock).Run();
}

}  // namespace boardbench
