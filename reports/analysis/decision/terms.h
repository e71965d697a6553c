// Holds one result against each term of a need.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_DECISION_TERMS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_DECISION_TERMS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::decision {

// In the order of model::Term. The result must have a measurement. Frames that
// come on their own clock must be kept up with, even if the need has no rate.
std::vector<model::TermVerdict> JudgeTerms(const model::Report& report,
                                           size_t result, const v1::Need& need);

// How many times over a term is met; absent if it was not measured.
std::optional<stats::Estimate> TimesOver(const model::TermVerdict& verdict);

}  // namespace boardbench::decision

#endif  // BOARDBENCH_REPORTS_ANALYSIS_DECISION_TERMS_H_
