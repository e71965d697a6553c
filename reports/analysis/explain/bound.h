// Bound by what: where a result's time goes.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_BOUND_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_BOUND_H_

#include <deque>

#include "reports/analysis/compare/variants.h"
#include "reports/model/report.h"

namespace boardbench::explain {

// For each comparable result that is no probe or language model: its steady
// operation, if its work or its calls were counted, and a one-off run, if its
// phases were timed.
std::deque<model::Bound> FindBounds(const model::Report& report,
                                    const compare::Variants& variants);

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_BOUND_H_
