#include "common/clock.h"

namespace boardbench {
namespace {

class SteadyClock final : public Clock {
 public:
  Instant Now() const override { return std::chrono::steady_clock::now(); }
};

}  // namespace

const Clock& MonotonicClock() {
  static const Clock* const clock = new SteadyClock;
  return *clock;
}

}  // namespace boardbench
