// Break-even: how many operations repay a slower cold start.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_BREAK_EVEN_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_BREAK_EVEN_H_

#include <vector>

#include "reports/analysis/compare/variants.h"
#include "reports/model/report.h"

namespace boardbench::explain {

// For each result that starts significantly later than its rival, and for each
// rival or fastest device that starts later and then catches up.
std::vector<model::BreakEven> FindBreakEvens(const model::Report& report,
                                             const compare::Variants& variants);

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_BREAK_EVEN_H_
