// The gate's reasons and advice, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_GATE_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_GATE_TEXT_H_

#include <optional>
#include <string>

#include "common/base/clock.h"
#include "reports/model/changes.h"

namespace boardbench::wording {

// "accuracy", "peak memory", "energy", or a metric's name.
std::string FigureName(const model::FigureChange& figure);
// The same for people.
std::string FigureTitle(const model::FigureChange& figure);
// With its unit, or "not measured".
std::string FigureValueText(const model::FigureChange& figure,
                            std::optional<double> value);
// "better", "worse", "same" or "inconclusive".
std::string FigureVerdictName(model::ChangeVerdict verdict);

// "of 100 inputs the new model lost 8 and gained 1".
std::string FlipsText(const model::Flips& flips);

// How much longer a pair that is open would have to be measured.
std::optional<Seconds> TimeToSettle(const model::Change& change);

// Why the gate cannot tell, and what would settle it. Empty if it can.
std::string AdviceText(const model::Change& change,
                       const model::GateRules& rules);

// Which of waiting and work moved, where the wall time and the CPU time
// disagree. Else empty.
std::string CauseText(const model::Change& change,
                      const model::GateRules& rules);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_GATE_TEXT_H_
