// Percentiles of single operations.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_TAIL_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_TAIL_H_

#include <optional>
#include <vector>

#include "common/stats/interval.h"
#include "reports/model/report.h"

namespace boardbench::measure {

// Positive seconds, in a list for each round.
using TimesByRound = std::vector<std::vector<double>>;

// Those of p50, p90 and p99 that there are times enough for, by nearest rank.
std::vector<model::Percentile> Percentiles(const TimesByRound& rounds);

// Absent with too few times. Its interval allows for slow operations that come
// together, and needs as many rounds as a median's.
std::optional<stats::Estimate> EstimateP99(const TimesByRound& rounds);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_TAIL_H_
