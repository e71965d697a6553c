// When a group of cases that are compared with each other has had enough
// rounds.
#ifndef BOARDBENCH_COMMON_STATS_STOPPING_RULE_H_
#define BOARDBENCH_COMMON_STATS_STOPPING_RULE_H_

#include <cstddef>
#include <optional>
#include <span>

#include "common/base/clock.h"
#include "common/stats/paired_change.h"
#include "proto/job.pb.h"

namespace boardbench::stats {

struct StoppingRule {
  // Target half-width of the interval, as a fraction of the estimate.
  double precision = 0;
  Seconds budget{};
  size_t min_rounds = 0;
  size_t max_rounds = 0;
  // It takes the place of `precision`.
  std::optional<v1::Question> question;
};

enum class StopDecision {
  kContinue,
  kPrecise,
  kDecided,
  kBudgetSpent,
  kRoundLimit
};

// Call between blocks, when all of `group` have the same number of rounds. A
// case alone stops on its own interval; several stop on the intervals of their
// ratios to the first, or with a question on its answers, or when any has spent
// its budget. min_rounds outranks all. `group` must not be empty.
StopDecision DecideStop(const StoppingRule& rule,
                        std::span<const Evidence> group);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_STOPPING_RULE_H_
