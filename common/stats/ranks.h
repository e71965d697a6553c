// Correlations of ranks, which skew and outliers do not disturb.
#ifndef BOARDBENCH_COMMON_STATS_RANKS_H_
#define BOARDBENCH_COMMON_STATS_RANKS_H_

#include <span>
#include <vector>

namespace boardbench::stats {

struct Ranking {
  std::vector<double> sorted;
  // In the values' own order, shifted to a mean of 0. Equal values share the
  // mean of their ranks.
  std::vector<double> ranks;
};

Ranking Rank(std::span<const double> values);

// Of each value with the next. 0 when all values are equal.
double NeighbourCorrelation(const Ranking& ranking);

// Of the values with their positions. 0 when all values are equal.
double TrendCorrelation(const Ranking& ranking);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_RANKS_H_
