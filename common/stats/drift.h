// Tells whether a case became slower or faster while it was measured.
#ifndef BOARDBENCH_COMMON_STATS_DRIFT_H_
#define BOARDBENCH_COMMON_STATS_DRIFT_H_

#include <optional>
#include <span>

namespace boardbench::stats {

// The change from the first third of the rounds to the last (0.1 is 10%
// slower), if the trend is beyond chance and the change beyond `tolerance`.
std::optional<double> DetectDrift(std::span<const double> rounds,
                                  double tolerance);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_DRIFT_H_
