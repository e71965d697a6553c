// Reasons to trust a result less.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_WARNINGS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_WARNINGS_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench::analysis {

// Call once the report has its comparisons.
std::vector<model::Warning> FindWarnings(const model::Report& report);

// For each result, the warnings that name its case. They point into the report.
std::vector<std::vector<const model::Warning*>> WarningsByResult(
    const model::Report& report);

}  // namespace boardbench::analysis

#endif  // BOARDBENCH_REPORTS_ANALYSIS_WARNINGS_H_
