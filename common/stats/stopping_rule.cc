#include "common/stats/stopping_rule.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "common/stats/interval.h"

namespace boardbench::stats {
namespace {

// Stopping at the first narrow interval favours those that are narrow by luck,
// and they miss more often. Luck matters most with few rounds, so those must
// beat the precision by a margin.
double EarlyTarget(double precision, size_t rounds) {
  constexpr double kMarginRounds = 20;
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

bool IsDecided(const v1::Question& question, const Evidence& old,
               const Evidence& fresh) {
  const double chance = kFalseAlarms / std::max(question.comparisons(), 1U);
  const Estimate time = PairedTimeChange(old, fresh, chance).ratio;
  std::vector<Answer> answers = {AnswerOn(time, question.limit())};
  for (size_t i = 0; i < std::min(old.figures.size(), fresh.figures.size());
       ++i) {
    if (const auto worse =
            PairedFigureChange(old.figures[i], fresh.figures[i], chance))
      answers.push_back(AnswerOn(*worse, question.limit()));
  }
  if (std::ranges::count(answers, Answer::kPast) > 0) return true;
  // Only the coordinator may know the energy.
  if (question.energy() || std::ranges::count(answers, Answer::kOpen) > 0)
    return false;
  // It passes, and must also be called faster, slower or the same.
  return !time.interval->Contains(1) ||
         time.interval->low >= 1 / (1 + question.limit());
}

}  // namespace

StopDecision DecideStop(const StoppingRule& rule,
                        std::span<const Evidence> group) {
  const size_t rounds = group.front().rounds.size();
  if (rounds == 0 || rounds < rule.min_rounds) return StopDecision::kContinue;

  const bool spent = std::any_of(
      group.begin(), group.end(),
      [&](const Evidence& evidence) { return evidence.spent >= rule.budget; });
  if (rule.question) {
    if (std::ranges::all_of(group, [&](const Evidence& own) {
          return !own.against ||
                 IsDecided(*rule.question, group[*own.against], own);
        }))
      return StopDecision::kDecided;
    if (spent) return StopDecision::kBudgetSpent;
    return rounds < rule.max_rounds ? StopDecision::kContinue
                                    : StopDecision::kRoundLimit;
  }
  if (!spent && rounds < rule.max_rounds) {
    return IsWithin(group, EarlyTarget(rule.precision, rounds))
               ? StopDecision::kPrecise
               : StopDecision::kContinue;
  }
  if (IsWithin(group, rule.precision)) return StopDecision::kPrecise;
  return spent ? StopDecision::kBudgetSpent : StopDecision::kRoundLimit;
}

}  // namespace boardbench::stats
