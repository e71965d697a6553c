#include "reports/analysis/gate/shift.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/gate/differences.h"
#include "reports/analysis/measure/calm.h"
#include "reports/analysis/measure/critical_value.h"

namespace boardbench::gate {
namespace {

// Without history, runs are taken to differ by this. The guess weighs as much
// as a few steps between past runs.
constexpr double kGuessedSpread = 0.01;
constexpr double kGuessSteps = 4;
// How far the guess is trusted in the tails, in degrees of freedom.
constexpr double kGuessFreedom = 15;

// A small drift of the kernel is the clock's, which slows work no more than the
// kernel. A larger one may be a neighbour's, which can slow it far more.
constexpr double kClockDrift = 0.03;
constexpr double kMostSensitivity = 3;

// Where no kernel tells the drift. All are logarithms: the range of a quiet
// board's rounds, how far a restless one's best moves between runs, what a
// doubling of Student's t adds to that, and the most that a slow spell costs.
constexpr double kQuietRange = 0.06;
constexpr double kRestlessDrift = 0.06;
constexpr double kRareDrift = 0.6;
constexpr double kSlowSpell = 0.45;

double LogRatio(double to, double from) {
  return std::log(to) - std::log(from);
}

// exp(), short of 0 and infinity.
double Factor(double log) { return std::exp(std::clamp(log, -700.0, 700.0)); }

// The most slowdown that a slower kernel can explain. Both are logarithms.
double ExplainedBy(double drift) {
  return std::max(
      {0.0, drift, kClockDrift + kMostSensitivity * (drift - kClockDrift)});
}

// What is left of it, where only part of the slower run's time is exposed.
double ExposedIn(const model::Calm& slower, double slowdown) {
  return -std::log(1 - slower.exposure + slower.exposure * Factor(-slowdown));
}

std::optional<double> KernelDrift(const model::Calm& before,
                                  const model::Calm& after) {
  if (!before.reference_s || !after.reference_s ||
      before.reference_version != after.reference_version)
    return std::nullopt;
  return LogRatio(*after.reference_s, *before.reference_s);
}

// The most that the board may have slowed each run, as logarithms.
struct Handicaps {
  double before = 0;
  double after = 0;
};

// Without a kernel, the rounds are the only witness. If they show a restless
// board, either run may lie wholly in a slow spell, so the new one's slow end
// must have moved too, and a seeming gain may hide a loss.
Handicaps HandicapsOf(const model::Calm& before, const model::Calm& after,
                      double widening) {
  if (const std::optional<double> drift = KernelDrift(before, after))
    return {ExplainedBy(-*drift * widening), ExplainedBy(*drift * widening)};
  const double new_range = LogRatio(after.slowest, after.fastest);
  const double range =
      std::max(LogRatio(before.slowest, before.fastest), new_range);
  const double unrest = kMostSensitivity * std::max(0.0, range - kQuietRange);
  const double slow_end =
      std::max(0.0, LogRatio(before.slowest, before.typical) - new_range);
  const double drift =
      std::min(unrest, kRestlessDrift + kRareDrift * (widening - 1));
  return {std::min(kSlowSpell, unrest), std::min(kSlowSpell, slow_end + drift)};
}

bool AreAlike(const model::Observation& a, const model::Observation& b) {
  return a.time && b.time &&
         std::ranges::all_of(FindDifferences(a, b),
                             [](const model::Difference& one) {
                               return one.kind == model::FactKind::kSoftware;
                             });
}

// From each run to the next that did the same work on the same board, unless
// the kernel drifted, which an interval allows for by itself.
std::vector<double> StepsOf(std::span<const model::Observation> past) {
  std::vector<double> steps;
  for (auto from = past.begin(); from != past.end(); ++from) {
    const auto to = std::find_if(from + 1, past.end(), [&](const auto& later) {
      return AreAlike(*from, later);
    });
    if (to == past.end()) continue;
    const double step = from->fastest_s && to->fastest_s
                            ? LogRatio(*to->fastest_s, *from->fastest_s)
                            : LogRatio(to->time->value, from->time->value);
    const double drift =
        ReferenceRatio(*from, *to) && from->fastest_reference_s &&
                to->fastest_reference_s
            ? LogRatio(*to->fastest_reference_s, *from->fastest_reference_s)
            : 0;
    if (std::abs(drift) <= kClockDrift) steps.push_back(std::abs(step));
  }
  return steps;
}

model::RunSpread SpreadOf(const std::vector<double>& steps) {
  // The few steps that span a change of code must not count as noise.
  constexpr double kCap = 4.5;
  const double cap =
      steps.empty() ? 0 : kCap * std::max(stats::Median(steps), kGuessedSpread);
  double sum = kGuessSteps * kGuessedSpread * kGuessedSpread;
  for (const double step : steps) sum += std::pow(std::min(step, cap), 2) / 2;
  return {std::sqrt(sum / (steps.size() + kGuessSteps)), steps.size()};
}

// Each end sets one run's fastest round against the other's typical calm one.
stats::Interval Between(const model::Calm& before, const model::Calm& after,
                        const model::RunSpread& spread, double chance) {
  const double freedom = kGuessFreedom + spread.steps;
  const double critical = measure::CriticalValue(freedom, chance);
  // Noise of the work's own shows in both runs.
  const double noise = std::min(LogRatio(before.typical, before.fastest),
                                LogRatio(after.typical, after.fastest));
  const double widening =
      critical / measure::CriticalValue(freedom, stats::kFalseAlarms);
  const double reach =
      std::sqrt(2) * critical * spread.sigma + noise * (widening - 1);
  const Handicaps handicaps = HandicapsOf(before, after, widening);
  return {Factor(LogRatio(after.fastest, before.typical) -
                 ExposedIn(after, handicaps.after) - reach),
          Factor(LogRatio(after.typical, before.fastest) +
                 ExposedIn(before, handicaps.before) + reach)};
}

// Stretches the interval over the value, unless that changes what it says.
bool Admit(const model::GateRules& rules, stats::Estimate& ratio) {
  const stats::Estimate stretched{
      ratio.value,
      stats::Interval{
          std::min(ratio.interval->low, ratio.value / (1 + kGuessedSpread)),
          std::max(ratio.interval->high, ratio.value * (1 + kGuessedSpread))}};
  if (stats::AnswerOn(stretched, rules.limit()) !=
          stats::AnswerOn(ratio, rules.limit()) ||
      VerdictOn(stretched.interval, rules.margin()) !=
          VerdictOn(ratio.interval, rules.margin()))
    return false;
  ratio = stretched;
  return true;
}

stats::Evidence EvidenceOf(const model::Trace& trace) {
  return {.rounds = trace.time_s, .cpu_s = trace.cpu_s};
}

model::Trace Picked(model::Trace trace, const std::vector<size_t>& rounds) {
  const auto pick = [&](auto& values) {
    if (values.empty()) return;
    auto all = std::exchange(values, {});
    for (const size_t round : rounds) values.push_back(all[round]);
  };
  trace.spent *= static_cast<double>(rounds.size()) / trace.blocks.size();
  pick(trace.blocks);
  for (auto* values : {&trace.time_s, &trace.cpu_s, &trace.preemptions,
                       &trace.reference_s, &trace.memory_bytes, &trace.joules})
    pick(*values);
  for (auto& [name, values] : trace.metrics) pick(values);
  return trace;
}

}  // namespace

std::optional<std::pair<model::Trace, model::Trace>> SharedBlocks(
    const model::Trace& before, const model::Trace& after) {
  std::vector<size_t> old_rounds;
  std::vector<size_t> new_rounds;
  for (const auto& [fresh, old] :
       compare::MatchBlocks(after.blocks, before.blocks)) {
    old_rounds.push_back(old);
    new_rounds.push_back(fresh);
  }
  if (new_rounds.empty()) return std::nullopt;
  return std::pair(Picked(before, old_rounds), Picked(after, new_rounds));
}

model::Shift ShiftOfPair(const model::Trace& before, const model::Trace& after,
                         double chance) {
  const stats::TimeChange time =
      stats::PairedTimeChange(EvidenceOf(before), EvidenceOf(after), chance);
  const size_t rounds = after.blocks.size();
  return {.ratio = time.ratio,
          .basis = time.by_cpu ? model::Shift::Basis::kCpuTimes
                               : model::Shift::Basis::kMedians,
          .cpu = stats::PairedCpuChange(EvidenceOf(before), EvidenceOf(after),
                                        chance),
          .rounds = rounds,
          .old_round = before.spent / rounds,
          .new_round = after.spent / rounds};
}

model::Shift ShiftAcrossRuns(const model::ObservedResult& before,
                             const model::ObservedResult& after,
                             std::span<const model::Observation> past,
                             const model::GateRules& rules, double chance) {
  const std::optional<stats::Estimate> reference =
      ReferenceRatio(before.observation, after.observation);
  model::Calm old = measure::CalmTime(before.trace);
  model::Calm fresh = measure::CalmTime(after.trace);
  const double medians =
      LogRatio(after.observation.time->value, before.observation.time->value);
  model::Shift shift{
      .ratio = {Factor(medians)},
      .rounds = std::min(before.observation.rounds, after.observation.rounds),
      .spread = SpreadOf(StepsOf(past))};
  if (const std::optional<double> drift = KernelDrift(old, fresh))
    shift.drift = Factor(*drift);
  if (shift.rounds < stats::kRoundsForInterval) return shift;

  stats::Interval& interval =
      shift.ratio.interval.emplace(Between(old, fresh, *shift.spread, chance));
  // A few calm rounds must not pass a change that the rest show, unless the
  // kernel was slow in those too.
  interval.high =
      std::max(interval.high,
               Factor(medians -
                      ExplainedBy(reference ? std::log(reference->value) : 0)));
  // The medians are what reports show, so they stand wherever they agree.
  if (!interval.Contains(shift.ratio.value) && !Admit(rules, shift.ratio)) {
    shift.ratio.value = Factor(LogRatio(fresh.typical, old.typical));
    shift.basis = model::Shift::Basis::kCalmRounds;
  }
  if (std::ranges::count(before.trace.cpu_s, 0) +
          std::ranges::count(after.trace.cpu_s, 0) ==
      0) {
    old = measure::CalmOf(before.trace.cpu_s, before.trace);
    fresh = measure::CalmOf(after.trace.cpu_s, after.trace);
    shift.cpu = {Factor(LogRatio(fresh.typical, old.typical)),
                 Between(old, fresh, *shift.spread, chance)};
  }
  return shift;
}

stats::Interval IntervalAcrossRuns(const model::Calm& before,
                                   const model::Calm& after, double chance) {
  return Between(before, after, SpreadOf({}), chance);
}

model::ChangeVerdict VerdictOn(const std::optional<stats::Interval>& interval,
                               double margin) {
  if (!interval) return model::ChangeVerdict::kInconclusive;
  if (interval->low > 1) return model::ChangeVerdict::kSlower;
  if (interval->high < 1) return model::ChangeVerdict::kFaster;
  return interval->low >= 1 / (1 + margin) && interval->high <= 1 + margin
             ? model::ChangeVerdict::kSame
             : model::ChangeVerdict::kInconclusive;
}

}  // namespace boardbench::gate
