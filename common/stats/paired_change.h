// Whether a new variant is worse than its old one by more than a limit. The
// agent asks after every block, and the gate once more of the same rounds.
#ifndef BOARDBENCH_COMMON_STATS_PAIRED_CHANGE_H_
#define BOARDBENCH_COMMON_STATS_PAIRED_CHANGE_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/base/clock.h"
#include "common/stats/interval.h"

namespace boardbench::stats {

// The chance of any wrong answer in one gate.
inline constexpr double kFalseAlarms = 0.05;

// Something other than time, by round. NaN where a round lacks it.
struct Series {
  std::vector<double> values;
  bool higher_is_better = false;
};

// What one case has so far, by block.
struct Evidence {
  // The median of each round.
  std::vector<double> rounds;
  Seconds spent{};
  // 0 where it was not measured.
  std::vector<double> cpu_s;
  std::vector<Series> figures;
  // The place of its old variant in its group.
  std::optional<size_t> against;
};

enum class Answer { kOpen, kWithin, kPast };

// `worse` is the factor by which the new one is worse.
Answer AnswerOn(const Estimate& worse, double limit);

struct TimeChange {
  Estimate ratio;
  // The wall time could not tell, and the CPU time did.
  bool by_cpu = false;
};

// They need a block in common.
TimeChange PairedTimeChange(const Evidence& old, const Evidence& fresh,
                            double chance);

// Absent unless every round has a CPU time.
std::optional<Estimate> PairedCpuChange(const Evidence& old,
                                        const Evidence& fresh, double chance);

// The two as positive numbers of which less is better, so that a ratio says how
// much worse. NaN stays.
std::pair<std::vector<double>, std::vector<double>> AsCosts(
    const Series& old, const Series& fresh);

// The factor by which it is worse. Absent unless some block has both.
std::optional<Estimate> PairedFigureChange(const Series& old,
                                           const Series& fresh, double chance);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_PAIRED_CHANGE_H_
