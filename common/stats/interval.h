// Estimates with 95% intervals, from rounds in the order they ran.
#ifndef BOARDBENCH_COMMON_STATS_INTERVAL_H_
#define BOARDBENCH_COMMON_STATS_INTERVAL_H_

#include <cstddef>
#include <optional>
#include <span>

namespace boardbench {

// The fewest rounds that give a distribution-free 95% interval.
inline constexpr size_t kRoundsForInterval = 6;

struct Interval {
  double low = 0;
  double high = 0;
};

struct Estimate {
  double value = 0;
  // Absent with fewer than kRoundsForInterval rounds.
  std::optional<Interval> interval;
};

// `values` must not be empty.
double Median(std::span<const double> values);

// The median of positive values, one for each round.
Estimate EstimateMedian(std::span<const double> rounds);

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_STATS_INTERVAL_H_
