// When a group of cases that are compared with each other has had enough
// rounds.
#ifndef BOARDBENCH_COMMON_STATS_STOPPING_RULE_H_
#define BOARDBENCH_COMMON_STATS_STOPPING_RULE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "common/base/clock.h"

namespace boardbench::stats {

struct StoppingRule {
  // Target half-width of the interval, as a fraction of the estimate.
  double precision = 0;
  Seconds budget{};
  size_t min_rounds = 0;
  size_t max_rounds = 0;
};

// What one case has so far.
struct Evidence {
  // The median of each round, by block.
  std::vector<double> rounds;
  Seconds spent{};
};

enum class StopDecision { kContinue, kPrecise, kBudgetSpent, kRoundLimit };

// Call between blocks, when all of `group` have the same number of rounds. A
// case alone stops on its own interval; several stop on the intervals of their
// ratios to the first, or when any has spent its budget. min_rounds outranks
// both. `group` must not be empty.
StopDecision DecideStop(const StoppingRule& rule,
                        std::span<const Evidence> group);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_STOPPING_RULE_H_
