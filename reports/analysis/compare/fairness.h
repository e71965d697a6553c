// The verdict on comparing two results.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_

#include <cstddef>

#include "reports/model/report.h"

namespace boardbench::compare {

// Both results must have a measurement. Each difference reads "the first's
// against the other's".
model::Fairness JudgeFairness(const model::Report& report, size_t result,
                              size_t other);

// With the ratio of their times, where the verdict allows one.
model::JudgedPair JudgePair(const model::Report& report, size_t result,
                            size_t other);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FAIRNESS_H_
