// How far a time moved, and how sure that is. docs/gate.md has the method.
#ifndef BOARDBENCH_REPORTS_GATE_SHIFT_H_
#define BOARDBENCH_REPORTS_GATE_SHIFT_H_

#include <cstddef>
#include <optional>
#include <span>

#include "common/stats/interval.h"
#include "reports/gate/observation.h"

namespace boardbench {

// How runs of unchanged code differ, beyond what their own rounds suggest.
struct RunSpread {
  // One run's standard deviation, on a logarithmic scale.
  double sigma = 0;
  // The steps between past runs that it rests on. With none it is assumed.
  size_t steps = 0;
};

struct Shift {
  // The new time over the old, with the 95% interval of the rounds alone.
  Estimate ratio;
  // Of the side that has fewer.
  size_t rounds = 0;
  // The rest is absent for a pair, whose rounds ran side by side.
  std::optional<RunSpread> spread;
  // The reference kernel's ratio, if it moved by more than its own noise.
  std::optional<double> drift;
};

// Both must have a time. `past` holds other runs than `after`, oldest first.
Shift ShiftAcrossRuns(const Observation& before, const Observation& after,
                      std::span<const Observation> past);

// An interval that holds, at 95%, for `comparisons` of them at once. It covers
// the ratio both with and without the board's drift.
std::optional<Interval> JointInterval(const Shift& shift, size_t comparisons);

enum class ChangeVerdict { kFaster, kSlower, kSame, kInconclusive };

// "Same" needs the whole interval to be within `margin` of no change.
ChangeVerdict VerdictOn(const std::optional<Interval>& interval, double margin);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_GATE_SHIFT_H_
