#include "coordinator/dispatch/backoff.h"

#include <algorithm>
#include <random>

namespace boardbench::dispatch {
namespace {

constexpr Seconds kShortestDelay{0.2};
constexpr Seconds kLongestDelay{5};

}  // namespace

void Backoff::NoteFailure(Seconds patience) {
  if (!failing_since_) failing_since_ = clock_.Now();
  const Seconds failing = failing_for();
  // So that the devices behind one failed switch do not all come back at once.
  const double jitter = std::uniform_real_distribution(0.75, 1.25)(random_);
  // Waiting as long again as it has failed doubles the delay each time.
  Seconds delay = std::clamp(failing, kShortestDelay, kLongestDelay) * jitter;
  if (failing < patience) delay = std::min(delay, patience - failing);
  retry_at_ = After(clock_.Now(), delay);
}

Seconds Backoff::failing_for() const {
  return failing_since_ ? Seconds(clock_.Now() - *failing_since_)
                        : Seconds::zero();
}

}  // namespace boardbench::dispatch
