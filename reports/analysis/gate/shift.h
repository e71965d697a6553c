// Estimates how a time moved. docs/methods/regressions.md has the method.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_

#include <optional>
#include <span>
#include <utility>

#include "reports/model/changes.h"
#include "reports/model/observation.h"
#include "reports/model/shift.h"

namespace boardbench::gate {

// What both have, block by block. Absent if that is nothing.
std::optional<std::pair<model::Trace, model::Trace>> SharedBlocks(
    const model::Trace& before, const model::Trace& after);

// Of SharedBlocks. `chance` is that of a wrong interval.
model::Shift ShiftOfPair(const model::Trace& before, const model::Trace& after,
                         double chance);

// `past` holds other runs than `after`, oldest first.
model::Shift ShiftAcrossRuns(const model::ObservedResult& before,
                             const model::ObservedResult& after,
                             std::span<const model::Observation> past,
                             const model::GateRules& rules, double chance);

// Of another figure than time, whose spread between runs has no history.
stats::Interval IntervalAcrossRuns(const model::Calm& before,
                                   const model::Calm& after, double chance);

// "Same" needs the whole interval to be within `margin` of no change.
model::ChangeVerdict VerdictOn(const std::optional<stats::Interval>& interval,
                               double margin);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_SHIFT_H_
