#include "reports/analysis/gate/scores.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/measure/critical_value.h"

namespace boardbench::gate {
namespace {

// Where it is not known which answers were right, as many flips as the classes
// allow, which makes a fall the hardest to show.
std::optional<model::Flips> FlipsOf(const model::Trace& old,
                                    const model::Trace& fresh, double fall) {
  model::Flips flips{
      std::min(old.predictions.size(), fresh.predictions.size())};
  if (flips.inputs == 0) return std::nullopt;
  if (std::min(old.correct.size(), fresh.correct.size()) >= flips.inputs) {
    for (size_t i = 0; i < flips.inputs; ++i) {
      flips.lost += old.correct[i] && !fresh.correct[i];
      flips.gained += fresh.correct[i] && !old.correct[i];
    }
    return flips;
  }
  if (old.predictions.size() != fresh.predictions.size()) return std::nullopt;
  double differing = 0;
  for (size_t i = 0; i < flips.inputs; ++i)
    differing += old.predictions[i] != fresh.predictions[i];
  const double net = std::round(std::clamp(fall, -1.0, 1.0) * flips.inputs);
  const double both_ways =
      std::max(0.0, std::floor((differing - std::abs(net)) / 2));
  flips.lost = static_cast<size_t>(both_ways + std::max(net, 0.0));
  flips.gained = static_cast<size_t>(both_ways + std::max(-net, 0.0));
  return flips;
}

// McNemar's exact test: if nothing changed, a flip is as likely either way.
void JudgeFlips(const Measured& before, const Measured& after, double old,
                double fall, const Standard& standard,
                model::FigureChange& figure) {
  figure.flips = FlipsOf(before.trace, after.trace, fall);
  if (!figure.flips) return;
  const auto [inputs, lost, gained] = *figure.flips;
  const auto least_share = [&](double ours, double others) {
    return measure::LeastShare(ours, others, standard.chance);
  };
  const double most_fall =
      (1 - 2 * least_share(gained, lost)) * (lost + gained) / inputs;
  if (least_share(lost, gained) > 0.5) {
    figure.verdict = model::ChangeVerdict::kSlower;
    figure.answer = stats::Answer::kPast;
  } else if (lost <= gained || most_fall <= standard.rules.limit() * old) {
    figure.verdict = least_share(gained, lost) > 0.5
                         ? model::ChangeVerdict::kFaster
                         : model::ChangeVerdict::kSame;
    figure.answer = stats::Answer::kWithin;
  }
}

// The jackknife, since mAP and mean IoU are no averages over the inputs.
stats::Estimate FallOf(const model::ModelScore& old,
                       const model::ModelScore& fresh, double chance) {
  const double fall = old.value - fresh.value;
  if (fresh.left_out.size() != old.left_out.size()) return {fall};
  std::vector<double> falls = old.left_out;
  for (size_t i = 0; i < falls.size(); ++i) falls[i] -= fresh.left_out[i];
  const std::optional<double> reach = measure::JackknifeReach(falls, chance);
  if (!reach) return {fall};
  return {fall, stats::Interval{fall - *reach, fall + *reach}};
}

void JudgeFall(const model::ModelScore& old, const model::ModelScore& fresh,
               const Standard& standard, model::FigureChange& figure) {
  if (old.inputs != fresh.inputs) return;
  const stats::Estimate fall = FallOf(old, fresh, standard.chance);
  figure.fall = fall;
  const std::optional<stats::Interval>& range = fall.interval;
  if (range && range->low > 0) {
    figure.verdict = model::ChangeVerdict::kSlower;
    figure.answer = stats::Answer::kPast;
  } else if (fall.value <= 0 ||
             (range && range->high <= standard.rules.limit() * old.value)) {
    figure.verdict = range && range->high < 0 ? model::ChangeVerdict::kFaster
                                              : model::ChangeVerdict::kSame;
    figure.answer = stats::Answer::kWithin;
  }
}

const model::ModelScore* ScoreNamed(const std::string& name,
                                    const Measured& side) {
  const auto found =
      std::ranges::find(side.trace.scores, name, &model::ModelScore::name);
  return found == side.trace.scores.end() ? nullptr : &*found;
}

}  // namespace

void JudgeScore(const Measured& before, const Measured& after,
                const Standard& standard, model::FigureChange& figure) {
  const model::ModelScore* old = ScoreNamed(figure.name, before);
  const model::ModelScore* fresh = ScoreNamed(figure.name, after);
  if (old != nullptr) figure.before = old->value;
  if (fresh != nullptr) figure.after = fresh->value;
  if (old == nullptr || fresh == nullptr ||
      before.spec.task().source_digest() != after.spec.task().source_digest())
    return;
  if (old->name == "accuracy") {
    JudgeFlips(before, after, old->value, old->value - fresh->value, standard,
               figure);
  } else {
    JudgeFall(*old, *fresh, standard, figure);
  }
}

}  // namespace boardbench::gate
