// The monotonic clock, behind an interface so that tests can move time by hand.
#ifndef BOARDBENCH_COMMON_BASE_CLOCK_H_
#define BOARDBENCH_COMMON_BASE_CLOCK_H_

#include <chrono>

namespace boardbench {

using Seconds = std::chrono::duration<double>;
using Instant = std::chrono::steady_clock::time_point;

static_assert(std::chrono::steady_clock::is_steady);

class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant Now() const = 0;
};

// CLOCK_MONOTONIC, which all processes on a board share. Thread-safe.
const Clock& MonotonicClock();

// CLOCK_BOOTTIME, which goes on while a laptop sleeps. Thread-safe.
const Clock& SleeplessClock();

// An instant as the protocols carry it.
inline double SecondsSinceBoot(Instant instant) {
  return Seconds(instant.time_since_epoch()).count();
}

inline Instant After(Instant instant, Seconds delay) {
  return instant + std::chrono::duration_cast<Instant::duration>(delay);
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_CLOCK_H_
