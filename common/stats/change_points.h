// Where a series of runs moved to another level and stayed there.
#ifndef BOARDBENCH_COMMON_STATS_CHANGE_POINTS_H_
#define BOARDBENCH_COMMON_STATS_CHANGE_POINTS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "common/stats/interval.h"

namespace boardbench::stats {

// The index of the first run at each new level, ascending. A lone run that
// stands out is no level, unless it is the last.
std::vector<size_t> FindChangePoints(std::span<const Estimate> runs);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_CHANGE_POINTS_H_
