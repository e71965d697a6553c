#include "coordinator/dispatch/dispatcher.h"

#include <map>
#include <optional>
#include <string>

#include "absl/algorithm/container.h"

namespace boardbench {
namespace {

constexpr Seconds kTickInterval{0.1};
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
    }
    Instant next_tick = clock_.Now();
    while (!AllDone()) {
      network_.Poll(kTickInterval);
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
    display_.OnActivity(device, activity);
  }
  void OnProgress(const std::string& device,
                  const v1::Progress& progress) override {
    display_.OnProgress(device, progress);
  }
  void OnEvent(const std::string& device, const v1::Event& event) override {
    unstored_.push_back({device, event});
    display_.OnEvent(device, event);
  }
  void OnGivenUp(const std::string& device,
                 const v1::JobFinished& end) override {
    unstored_.push_back({device, end});
    display_.OnGivenUp(device, end);
  }

 private:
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
