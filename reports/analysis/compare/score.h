// The geometric-mean score.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_SCORE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_SCORE_H_

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::compare {

// Whether a result is in its case's ranking, and its output was checked. A
// probe that only explains language models is not.
bool IsScorable(const model::Report& report, size_t result);

// Its interval's ends are the means of the estimates' ends, which holds even if
// their errors all go one way, as on a board that had a slow spell.
stats::Estimate GeometricMean(std::span<const stats::Estimate> estimates);

stats::Estimate Scaled(stats::Estimate estimate, double factor);

// One over an estimate.
stats::Estimate Reciprocal(const stats::Estimate& estimate);

// Absent unless two devices share a verified case.
std::optional<model::Score> ScoreDevices(const model::Report& report,
                                         std::optional<size_t> baseline);

// Those that prices are in, each with the name of a device that has it.
std::map<std::string, std::string> CurrenciesOf(const model::Report& report);

// Those that have a value, the best first.
std::vector<model::DeviceScore> ByValue(const model::Score& score);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_SCORE_H_
