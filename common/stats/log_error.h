// Ratios are judged on a logarithmic scale, where errors add.
#ifndef BOARDBENCH_COMMON_STATS_LOG_ERROR_H_
#define BOARDBENCH_COMMON_STATS_LOG_ERROR_H_

#include <cmath>
#include <optional>

#include "common/stats/interval.h"

namespace boardbench::stats {

// The standard error of the value's logarithm that its 95% interval amounts to.
// Absent without an interval.
inline std::optional<double> LogError(const Estimate& estimate) {
  constexpr double kErrorsInInterval = 2 * 1.959964;
  if (!estimate.interval) return std::nullopt;
  return (std::log(estimate.interval->high) -
          std::log(estimate.interval->low)) /
         kErrorsInInterval;
}

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_LOG_ERROR_H_
