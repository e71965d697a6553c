// When to try a link again, and for how long it has been failing.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_BACKOFF_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_BACKOFF_H_

#include <optional>
#include <random>

#include "common/base/clock.h"

namespace boardbench::dispatch {

class Backoff {
 public:
  Backoff(const Clock& clock, std::mt19937& random)
      : clock_(clock), random_(random) {}

  // Sets the next attempt. One falls at the very end of `patience`.
  void NoteFailure(Seconds patience);
  void NoteSuccess() { failing_since_.reset(); }
  void Hurry() { retry_at_ = clock_.Now(); }

  bool failing() const { return failing_since_.has_value(); }
  Seconds failing_for() const;
  bool due() const { return clock_.Now() >= retry_at_; }

 private:
  const Clock& clock_;
  std::mt19937& random_;
  std::optional<Instant> failing_since_;
  Instant retry_at_;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_BACKOFF_H_
