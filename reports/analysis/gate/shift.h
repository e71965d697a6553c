// Estimates shifts. docs/methods/regressions.md has the method.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_

#include <cstddef>
#include <optional>
#include <span>

#include "common/stats/interval.h"
#include "reports/model/observation.h"
#include "reports/model/shift.h"

namespace boardbench {

// Both must have a time. `past` holds other runs than `after`, oldest first.
Shift ShiftAcrossRuns(const Observation& before, const Observation& after,
                      std::span<const Observation> past);

// Its interval holds, at 95%, for `comparisons` of them at once, and covers the
// ratio both with and without the board's drift.
JointRatio EstimateJointly(const Shift& shift, size_t comparisons);

// "Same" needs the whole interval to be within `margin` of no change.
ChangeVerdict VerdictOn(const std::optional<Interval>& interval, double margin);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_
