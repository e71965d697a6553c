// Gathers the findings, and picks the few that matter.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_EXPLAIN_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_EXPLAIN_H_

#include <cstddef>
#include <vector>

#include "reports/model/report.h"

namespace boardbench {

// The report must have its comparisons and its sweeps.
std::vector<Finding> Explain(const Report& report);

// The result that a finding is about, as an index into Report::results. For a
// crossover, the challenger's at the largest size.
size_t SubjectOf(const Finding& finding);

// For each result, what bounds its steady operation, or null. They point into
// the report.
std::vector<const Bound*> SteadyBounds(const Report& report);

// For each case, whether it is a point of a sweep.
std::vector<bool> SweptCases(const Report& report);

// Whether the two sides are different devices.
bool IsAcrossDevices(const Report& report, const Crossover& crossover);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_EXPLAIN_H_
