// The verdict on comparing two results.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_

#include <cstddef>

#include "reports/model/report.h"

namespace boardbench {

// Both results must have a measurement. Each difference reads "the first's
// against the other's".
Fairness JudgeFairness(const Report& report, size_t result, size_t other);

// With the ratio of their times, where the verdict allows one.
JudgedPair JudgePair(const Report& report, size_t result, size_t other);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_
