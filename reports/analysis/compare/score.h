// The geometric-mean score.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_SCORE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_SCORE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reports/model/report.h"

namespace boardbench {

// Whether a result is in its case's ranking, and its output was checked.
bool IsScorable(const Report& report, size_t result);

// Its interval's ends are the means of the estimates' ends, which holds even if
// their errors all go one way, as on a board that had a slow spell.
Estimate GeometricMean(std::span<const Estimate> estimates);

// One over an estimate.
Estimate Reciprocal(const Estimate& estimate);

// Absent unless two devices share a verified case.
std::optional<Score> ScoreDevices(const Report& report,
                                  std::optional<size_t> baseline);

// Those that have a value, the best first.
std::vector<DeviceScore> ByValue(const Score& score);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_SCORE_H_
