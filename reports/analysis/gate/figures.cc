#include "reports/analysis/gate/figures.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "reports/analysis/gate/scores.h"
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

}  // namespace

std::vector<model::FigureChange> ListFigures(const Measured& before,
                                             const Measured& after,
                                             const model::GateRules& rules) {
  std::vector<model::FigureChange> figures;
  for (const model::ModelScore& score : before.trace.scores) {
    if (after.spec.has_task())
      figures.push_back({Kind::kAccuracy, score.name, "", true});
  }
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
  (figure.kind == Kind::kAccuracy ? JudgeScore : JudgeByRounds)(
      before, after, standard, figure);
}

}  // namespace boardbench::gate
