#include "common/stats/stopping_rule.h"

#include <algorithm>
#include <optional>

#include "common/stats/interval.h"

namespace boardbench::stats {
namespace {

// Stopping at the first narrow interval favours those that are narrow by luck,
// and they miss more often. Luck matters most with few rounds, so those must
// beat the precision by a margin.
double EarlyTarget(double precision, size_t rounds) {
  constexpr double kMarginRounds = 10;
  return precision / (1 + kMarginRounds / rounds);
}

bool IsWithin(std::span<const Evidence> group, double target) {
  const auto narrow = [&](const Estimate& estimate) {
    const std::optional<double> half_width = RelativeHalfWidth(estimate);
    return half_width && *half_width <= target;
  };
  const std::vector<double>& first = group.front().rounds;
  if (group.size() == 1) return narrow(EstimateMedian(first));
  return std::all_of(group.begin() + 1, group.end(), [&](const auto& other) {
    return narrow(EstimatePairedRatio(other.rounds, first));
  });
}

}  // namespace

StopDecision DecideStop(const StoppingRule& rule,
                        std::span<const Evidence> group) {
  const size_t rounds = group.front().rounds.size();
  if (rounds == 0 || rounds < rule.min_rounds) return StopDecision::kContinue;

  const bool spent = std::any_of(
      group.begin(), group.end(),
      [&](const Evidence& evidence) { return evidence.spent >= rule.budget; });
  if (!spent && rounds < rule.max_rounds) {
    return IsWithin(group, EarlyTarget(rule.precision, rounds))
               ? StopDecision::kPrecise
               : StopDecision::kContinue;
  }
  if (IsWithin(group, rule.precision)) return StopDecision::kPrecise;
  return spent ? StopDecision::kBudgetSpent : StopDecision::kRoundLimit;
}

}  // namespace boardbench::stats
