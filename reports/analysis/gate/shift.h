// Estimates shifts. docs/methods/regressions.md has the method.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_

#include <cstddef>
#include <optional>
#include <span>

#include "common/stats/interval.h"
#include "reports/model/observation.h"
#include "reports/model/shift.h"

namespace boardbench::gate {

// Both must have a time. `past` holds other runs than `after`, oldest first.
model::Shift ShiftAcrossRuns(const model::Observation& before,
                             const model::Observation& after,
                             std::span<const model::Observation> past);

// Its interval holds, at 95%, for `comparisons` of them at once, and covers the
// ratio both with and without the board's drift.
model::JointRatio EstimateJointly(const model::Shift& shift,
                                  size_t comparisons);

// "Same" needs the whole interval to be within `margin` of no change.
model::ChangeVerdict VerdictOn(const std::optional<stats::Interval>& interval,
                               double margin);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_
