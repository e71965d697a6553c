// Estimates with 95% intervals, from rounds in the order they ran.
#ifndef BOARDBENCH_COMMON_STATS_INTERVAL_H_
#define BOARDBENCH_COMMON_STATS_INTERVAL_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace boardbench::stats {

// The fewest rounds that give a distribution-free 95% interval.
inline constexpr size_t kRoundsForInterval = 6;

// The fewest single operations that give a p99, with ten beyond it.
inline constexpr size_t kSamplesForP99 = 1000;

struct Interval {
  double low = 0;
  double high = 0;

  bool Contains(double value) const { return low <= value && value <= high; }
};

struct Estimate {
  double value = 0;
  // Absent with fewer than kRoundsForInterval rounds.
  std::optional<Interval> interval;
};

// Without the NaN that stands for what a round lacks.
std::vector<double> Finite(std::span<const double> values);

// `values` must not be empty.
double Median(std::span<const double> values);

// The median of positive values, one for each round; there must be one. The
// interval allows for correlation between neighbouring rounds.
Estimate EstimateMedian(std::span<const double> rounds);

// The median of the ratios of two cases' rounds, whose order in each block was
// drawn by lot. The chance that it leaves the interval after any block at all
// is `chance`, so one may measure until the interval suits.
Estimate EstimateAtAnyLook(std::span<const double> numerator,
                           std::span<const double> denominator, double chance);

// The median of the ratios of rounds that ran side by side, which cancels what
// disturbed both. Rounds without a partner are left out; one pair is needed.
Estimate EstimatePairedRatio(std::span<const double> numerator,
                             std::span<const double> denominator);

// The ratio of two medians that were measured independently.
Estimate EstimateUnpairedRatio(const Estimate& numerator,
                               const Estimate& denominator);

// Half the interval's width as a fraction of the value: what a target precision
// is held against. Absent without an interval.
std::optional<double> RelativeHalfWidth(const Estimate& estimate);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_INTERVAL_H_
