#include "common/base/clock.h"

#include <ctime>

namespace boardbench {
namespace {

class SteadyClock final : public Clock {
 public:
  Instant Now() const override { return std::chrono::steady_clock::now(); }
};

class BootClock final : public Clock {
 public:
  Instant Now() const override {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return Instant(std::chrono::seconds(now.tv_sec) +
                   std::chrono::nanoseconds(now.tv_nsec));
  }
};

}  // namespace

const Clock& SleeplessClock() {
  static const Clock* const clock = new BootClock;
  return *clock;
}

const Clock& MonotonicClock() {
  static const Clock* const clock = new SteadyClock;
  return *clock;
}

}  // namespace boardbench
