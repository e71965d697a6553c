#include "agent/board/heat_gauge.h"

#include <string>

namespace boardbench::board {
namespace {

constexpr Seconds kFreshFor{0.5};
constexpr Seconds kStaleAfter{10};
// An accelerator may have been plugged in.
constexpr Seconds kFindAgainAfter{60};

}  // namespace

void HeatGauge::Note(const Snapshot& before, const Snapshot& now) {
  v1::Glance heat;
  *heat.mutable_reading() = HeatReading(before, now);
  for (const std::string& cause : ThrottleCauses(before, now))
    heat.add_throttle_causes(cause);
  const MutexLock lock(mutex_);
  noted_.Swap(&heat);
  noted_at_ = now.at;
}

void HeatGauge::Refresh() {
  const MutexLock lock(reading_);
  const Instant began = clock_.Now();
  if (last_idle_ && began - last_idle_->at < kFreshFor) return;
  if (sensors_ == nullptr || began - found_at_ > kFindAgainAfter) {
    sensors_ = files_.WithoutStalling([](const BoardFiles& files) {
      return std::make_shared<const ThermalSensors>(files);
    });
    found_at_ = began;
  }
  Snapshot now;
  now.thermal =
      files_.WithoutStalling([sensors = sensors_](const BoardFiles& files) {
        return sensors->Read(files);
      });
  now.at = clock_.Now();
  // Throttling that was counted long ago says nothing of now.
  Note(last_idle_ && now.at - last_idle_->at < kStaleAfter ? *last_idle_ : now,
       now);
  last_idle_ = std::move(now);
}

void HeatGauge::Tell(v1::Glance& glance) const {
  const MutexLock lock(mutex_);
  if (clock_.Now() - noted_at_ < kStaleAfter) glance.MergeFrom(noted_);
}

}  // namespace boardbench::board
