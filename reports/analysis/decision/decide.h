// From a need to the board to buy. docs/tasks/choose.md has the rules.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_DECISION_DECIDE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_DECISION_DECIDE_H_

#include <optional>

#include "reports/model/report.h"

namespace boardbench::decision {

// The devices' prices must be in one currency, the need's if it has one.
model::Decision Decide(const model::Report& report, const v1::Need& need);

std::optional<double> PriceOf(const model::Report& report,
                              const model::Candidate& row);

// Of those needed, else of those that it ran. Absent unless the row has a price
// and meets the need.
std::optional<double> PriceOfAStream(const model::Report& report,
                                     const model::Candidate& row);

}  // namespace boardbench::decision

#endif  // BOARDBENCH_REPORTS_ANALYSIS_DECISION_DECIDE_H_
