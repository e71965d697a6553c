// What limits a language model's tokens a second.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_TOKENS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_TOKENS_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench::explain {

// One for each comparable result of a language model.
std::vector<model::TokenCeiling> FindCeilings(const model::Report& report);

// One for each curve of a sweep of depth that surely falls.
std::vector<model::DepthCost> FindDepthCosts(const model::Report& report);

std::vector<model::TokenTrap> FindTraps(const model::Report& report);

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_TOKENS_H_
