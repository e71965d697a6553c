#include "common/base/clock.h"

#include <ctime>

namespace boardbench {
namespace {

class KernelClock final : public Clock {
 public:
  explicit KernelClock(clockid_t id) : id_(id) {}

  Instant Now() const override {
    timespec now{};
    clock_gettime(id_, &now);
    return Instant(std::chrono::seconds(now.tv_sec) +
                   std::chrono::nanoseconds(now.tv_nsec));
  }

 private:
  clockid_t id_;
};

}  // namespace

const Clock& SleeplessClock() {
  static const Clock* const clock = new KernelClock(CLOCK_BOOTTIME);
  return *clock;
}

const Clock& MonotonicClock() {
  static const Clock* const clock = new KernelClock(CLOCK_MONOTONIC);
  return *clock;
}

}  // namespace boardbench
