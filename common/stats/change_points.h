// Where a series of runs moved to another level and stayed there.
#ifndef BOARDBENCH_COMMON_STATS_CHANGE_POINTS_H_
#define BOARDBENCH_COMMON_STATS_CHANGE_POINTS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "common/stats/interval.h"

namespace boardbench::stats {

// One run's standard deviation, on a logarithmic scale. It needs two runs.
double NoiseOfRuns(std::span<const Estimate> runs);

// The index of the first run at each new level, ascending. A lone run that
// stands out is no level, unless it is the last.
std::vector<size_t> FindChangePoints(std::span<const Estimate> runs);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_CHANGE_POINTS_H_
