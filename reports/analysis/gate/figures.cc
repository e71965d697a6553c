#include "reports/analysis/gate/figures.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <optional>

#include "reports/analysis/gate/shift.h"
#include "reports/analysis/measure/calm.h"
#include "reports/analysis/measure/measurement.h"
#include "workloads/command/watched.h"

namespace boardbench::gate {
namespace {

using Kind = model::FigureChange::Kind;

std::vector<double> ValuesOf(const model::Trace& trace,
                             const model::FigureChange& figure) {
  if (figure.kind == Kind::kMemory) return trace.memory_bytes;
  if (figure.kind == Kind::kEnergy) return trace.joules;
  const auto found = trace.metrics.find(figure.name);
  return found == trace.metrics.end() ? std::vector<double>() : found->second;
}

bool IsConstant(const std::vector<double>& values) {
  return std::ranges::count(values, values.front()) == std::ssize(values);
}

std::optional<stats::Estimate> WorseAcrossRuns(
    const Measured& before, const Measured& after, const stats::Series& old,
    const stats::Series& fresh, const model::FigureChange& figure,
    double chance) {
  const auto costs = stats::AsCosts(old, fresh);
  const std::vector<double> from = stats::Finite(costs.first);
  const std::vector<double> to = stats::Finite(costs.second);
  const double ratio = stats::Median(to) / stats::Median(from);
  if (std::min(from.size(), to.size()) < stats::kRoundsForInterval)
    return stats::Estimate{ratio};
  if (IsConstant(from) && IsConstant(to))
    return stats::Estimate{ratio, stats::Interval{ratio, ratio}};
  // A metric that varies may be a rate, which follows the board as time does.
  const auto calm = [&](const std::vector<double>& values,
                        const Measured& side) {
    if (figure.kind != Kind::kMemory)
      return measure::CalmOf(values, side.trace);
    model::Calm memory = measure::CalmOf(values, {});
    memory.exposure = 0;
    return memory;
  };
  const stats::Interval interval = IntervalAcrossRuns(
      calm(costs.first, before), calm(costs.second, after), chance);
  return stats::Estimate{ratio,
                         stats::Interval{std::min(interval.low, ratio),
                                         std::max(interval.high, ratio)}};
}

void JudgeByRounds(const Measured& before, const Measured& after,
                   const Standard& standard, model::FigureChange& figure) {
  const stats::Series old{ValuesOf(before.trace, figure),
                          figure.higher_is_better};
  const stats::Series fresh{ValuesOf(after.trace, figure),
                            figure.higher_is_better};
  figure.before = measure::MedianIfAny(stats::Finite(old.values));
  figure.after = measure::MedianIfAny(stats::Finite(fresh.values));
  if (!figure.before || !figure.after) return;
  figure.worse =
      standard.paired
          ? stats::PairedFigureChange(old, fresh, standard.chance)
          : WorseAcrossRuns(before, after, old, fresh, figure, standard.chance);
  if (!figure.worse) return;
  figure.verdict = VerdictOn(figure.worse->interval, standard.rules.margin());
  figure.answer = stats::AnswerOn(*figure.worse, standard.rules.limit());
}

// Where it is not known which answers were right, as many flips as the classes
// allow, which makes a fall the hardest to show.
std::optional<model::Flips> FlipsOf(const model::Trace& old,
                                    const model::Trace& fresh) {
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
  const double net = std::round(
      std::clamp(*old.accuracy - *fresh.accuracy, -1.0, 1.0) * flips.inputs);
  const double both_ways =
      std::max(0.0, std::floor((differing - std::abs(net)) / 2));
  flips.lost = static_cast<size_t>(both_ways + std::max(net, 0.0));
  flips.gained = static_cast<size_t>(both_ways + std::max(-net, 0.0));
  return flips;
}

// McNemar's exact test: if nothing changed, a flip is as likely either way.
void JudgeAccuracy(const Measured& before, const Measured& after,
                   const Standard& standard, model::FigureChange& figure) {
  figure.before = before.trace.accuracy;
  figure.after = after.trace.accuracy;
  if (!figure.after ||
      before.spec.task().source_digest() != after.spec.task().source_digest())
    return;
  figure.flips = FlipsOf(before.trace, after.trace);
  if (!figure.flips) return;
  const auto [inputs, lost, gained] = *figure.flips;
  // Clopper and Pearson's bound on the share of flips that go one way.
  const auto least_share = [&](double ours, double others) {
    return ours == 0
               ? 0
               : boost::math::ibeta_inv(ours, others + 1, standard.chance / 2);
  };
  const double most_fall =
      (1 - 2 * least_share(gained, lost)) * (lost + gained) / inputs;
  if (least_share(lost, gained) > 0.5) {
    figure.verdict = model::ChangeVerdict::kSlower;
    figure.answer = stats::Answer::kPast;
  } else if (lost <= gained ||
             most_fall <= standard.rules.limit() * *figure.before) {
    figure.verdict = least_share(gained, lost) > 0.5
                         ? model::ChangeVerdict::kFaster
                         : model::ChangeVerdict::kSame;
    figure.answer = stats::Answer::kWithin;
  }
}

}  // namespace

std::vector<model::FigureChange> ListFigures(const Measured& before,
                                             const Measured& after,
                                             const model::GateRules& rules) {
  std::vector<model::FigureChange> figures;
  if (before.trace.accuracy && after.spec.has_task())
    figures.push_back({.kind = Kind::kAccuracy, .higher_is_better = true});
  for (const command::WatchedFigure& metric :
       command::WatchedFigures(after.spec, {})) {
    if (before.trace.metrics.contains(metric.name))
      figures.push_back(
          {Kind::kMetric, metric.name, metric.unit, metric.higher_is_better});
  }
  if (rules.memory) figures.push_back({Kind::kMemory});
  if (rules.energy) figures.push_back({Kind::kEnergy});
  return figures;
}

void JudgeFigure(const Measured& before, const Measured& after,
                 const Standard& standard, model::FigureChange& figure) {
  (figure.kind == Kind::kAccuracy ? JudgeAccuracy : JudgeByRounds)(
      before, after, standard, figure);
}

}  // namespace boardbench::gate
