// Gathers the findings, and picks the few that matter.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_EXPLAIN_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_EXPLAIN_H_

#include <cstddef>
#include <deque>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::explain {

// The report must have its comparisons and its sweeps.
std::deque<model::Finding> Explain(const model::Report& report);

// The result that a finding is about, as an index into Report::results. For a
// crossover, the challenger's at the largest size.
size_t SubjectOf(const model::Finding& finding);

// For each result, what bounds its steady operation, or null. They point into
// the report.
std::vector<const model::Bound*> SteadyBounds(const model::Report& report);

// For each case, whether it is a point of a sweep.
std::vector<bool> SweptCases(const model::Report& report);

// Whether the two sides are different devices.
bool IsAcrossDevices(const model::Report& report,
                     const model::Crossover& crossover);

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_EXPLAIN_H_
