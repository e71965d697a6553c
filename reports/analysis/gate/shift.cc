#include "reports/analysis/gate/shift.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <vector>

#include "common/stats/log_error.h"
#include "reports/analysis/gate/differences.h"

namespace boardbench::gate {
namespace {

constexpr double kFalseAlarms = 0.05;

// Without history, runs are taken to differ by this, and by a share of what
// their rounds do. The guess weighs as much as a few steps between past runs.
constexpr double kGuessedSpread = 0.01;
constexpr double kShareOfRoundSpread = 0.5;
constexpr double kGuessSteps = 4;
// How far the guess is trusted in the tails, in degrees of freedom.
constexpr double kGuessFreedom = 15;

// An end is taken to vary by a share of its mode's width, and by more in a run
// of fewer rounds than these.
constexpr double kShareOfModeWidth = 0.5;
constexpr double kRoundsForSteadyEnds = 40;
// The ends of a single bell curve are under 3 such widths apart.
constexpr double kWidthsAcrossTwoModes = 4;
// An end that moved by this share of the way to the other has changed modes.
constexpr double kShareForJump = 1.0 / 3;

double Square(double value) { return value * value; }

// Student's t that a two-sided test passes with this chance.
double Critical(double freedom, double chance) {
  return quantile(complement(boost::math::students_t(freedom), chance / 2));
}

double ErrorOf(const model::Observation& seen) {
  return stats::LogError(*seen.time).value_or(0);
}

// The rounds' standard deviation that their interval implies.
double RoundSpread(const model::Observation& seen) {
  constexpr double kErrorOfMedian = 1.8;
  return ErrorOf(seen) * std::sqrt(seen.rounds) / kErrorOfMedian;
}

bool AreAlike(const model::Observation& a, const model::Observation& b) {
  return a.time && b.time &&
         std::ranges::all_of(FindDifferences(a, b),
                             [](const model::Difference& one) {
                               return one.kind == model::FactKind::kSoftware;
                             });
}

// The few steps that span a change of code must not count as noise.
double CappedMeanSquare(const std::vector<double>& sizes) {
  constexpr double kCap = 4.5;
  const double cap = kCap * std::max(stats::Median(sizes), kGuessedSpread);
  double sum = 0;
  for (const double size : sizes) sum += Square(std::min(size, cap));
  return sum / sizes.size();
}

std::optional<double> DriftBetween(const model::Observation& before,
                                   const model::Observation& after) {
  const std::optional<stats::Estimate> ratio = ReferenceRatio(before, after);
  if (!ratio || (ratio->interval && ratio->interval->Contains(1)))
    return std::nullopt;
  return ratio->value;
}

struct Step {
  const model::Observation& from;
  const model::Observation& to;
};

// From each run to the next that did the same work on the same board.
std::vector<Step> StepsOf(std::span<const model::Observation> past) {
  std::vector<Step> steps;
  for (auto from = past.begin(); from != past.end(); ++from) {
    const auto to = std::find_if(from + 1, past.end(), [&](const auto& later) {
      return AreAlike(*from, later);
    });
    if (to != past.end()) steps.push_back({*from, *to});
  }
  return steps;
}

double LogRatio(double to, double from) {
  return std::log(to) - std::log(from);
}

// exp(), short of 0 and infinity.
double Factor(double log) { return std::exp(std::clamp(log, -700.0, 700.0)); }

double WeighedWithGuess(double seen, size_t steps, double guess) {
  return (steps * seen + kGuessSteps * guess) / (steps + kGuessSteps);
}

model::RunSpread SpreadOf(const model::Observation& before,
                          const model::Observation& after,
                          const std::vector<Step>& steps) {
  const double guess =
      Square(kGuessedSpread) +
      Square(kShareOfRoundSpread) *
          (Square(RoundSpread(before)) + Square(RoundSpread(after))) / 2;
  const size_t count = steps.size();
  if (count == 0) return {std::sqrt(guess), 0};
  std::vector<double> plain;
  std::vector<double> less_drift;
  double explained = 0;
  for (const auto& [from, to] : steps) {
    const double step = LogRatio(to.time->value, from.time->value);
    plain.push_back(std::abs(step));
    less_drift.push_back(
        std::abs(step - std::log(DriftBetween(from, to).value_or(1))));
    explained += (Square(ErrorOf(from)) + Square(ErrorOf(to))) / count;
  }
  // The interval covers the drift by itself, so it is not counted twice.
  const double total =
      std::min(CappedMeanSquare(plain), CappedMeanSquare(less_drift));
  const double seen = std::max(0.0, total - explained) / 2;
  return {std::sqrt(WeighedWithGuess(seen, count, guess)), count};
}

// The smaller move of the two ends, and none if they went opposite ways.
double DriftOfEnds(const model::Observation& before,
                   const model::Observation& after) {
  if (!before.reference_ends || !after.reference_ends ||
      !ReferenceRatio(before, after)) {
    return 1;
  }
  const model::Ends& from = *before.reference_ends;
  const model::Ends& to = *after.reference_ends;
  const double fast = LogRatio(to.fast_s, from.fast_s);
  const double slow = LogRatio(to.slow_s, from.slow_s);
  return Factor(std::clamp(0.0, std::min(fast, slow), std::max(fast, slow)));
}

// From the median to the nearer end, which leaves out a gap between two modes.
double ModeWidth(const model::Observation& seen) {
  return std::min(LogRatio(seen.time->value, seen.ends->fast_s),
                  LogRatio(seen.ends->slow_s, seen.time->value));
}

double DistanceOfEnds(const model::Observation& seen) {
  return LogRatio(seen.ends->slow_s, seen.ends->fast_s);
}

double GuessedVarianceOfEnd(const model::Observation& seen) {
  return Square(kShareOfModeWidth * ModeWidth(seen)) *
         std::max(1.0, kRoundsForSteadyEnds / seen.rounds);
}

std::optional<model::EndsShift> ShiftOfEnds(const model::Observation& before,
                                            const model::Observation& after,
                                            const std::vector<Step>& steps) {
  if (!before.ends || !after.ends) return std::nullopt;
  const double across = std::max(DistanceOfEnds(before), DistanceOfEnds(after));
  // One end jumps when a run misses a mode. That alone raises no alarm, so it
  // counts as no more noise than the other end had.
  const auto noise = [&](double own, double other) {
    return own > kShareForJump * across ? std::min(own, other) : own;
  };
  std::vector<double> fast_sizes;
  std::vector<double> slow_sizes;
  for (const auto& [from, to] : steps) {
    if (!from.ends || !to.ends) continue;
    const double fast = std::abs(LogRatio(to.ends->fast_s, from.ends->fast_s));
    const double slow = std::abs(LogRatio(to.ends->slow_s, from.ends->slow_s));
    fast_sizes.push_back(noise(fast, slow));
    slow_sizes.push_back(noise(slow, fast));
  }
  const double guess =
      GuessedVarianceOfEnd(before) + GuessedVarianceOfEnd(after);
  const auto end = [&](double model::Ends::*time,
                       const std::vector<double>& sizes) {
    const double seen = sizes.empty() ? 0 : CappedMeanSquare(sizes);
    return model::EndsShift::End{
        Factor(LogRatio((*after.ends).*time, (*before.ends).*time)),
        std::sqrt(WeighedWithGuess(seen, sizes.size(), guess) +
                  2 * Square(kGuessedSpread))};
  };
  const double width =
      std::sqrt((Square(ModeWidth(before)) + Square(ModeWidth(after))) / 2);
  return model::EndsShift{.fast = end(&model::Ends::fast_s, fast_sizes),
                          .slow = end(&model::Ends::slow_s, slow_sizes),
                          .steps = fast_sizes.size(),
                          .drift = DriftOfEnds(before, after),
                          .two_modes = across > kWidthsAcrossTwoModes * width};
}

stats::Interval Around(double ratio, double drift, double below, double above) {
  const double centre = std::log(ratio);
  const double less_drift = centre - std::log(drift);
  return {Factor(std::min(centre, less_drift) - below),
          Factor(std::max(centre, less_drift) + above)};
}

stats::Interval IntervalOfMedians(const model::Shift& shift, double chance) {
  const double freedom = shift.rounds - 1.0;
  const double widening =
      Critical(freedom, chance) / Critical(freedom, kFalseAlarms);
  double between = 0;
  if (shift.spread) {
    between = std::sqrt(2) * shift.spread->sigma *
              Critical(kGuessFreedom + shift.spread->steps, chance);
  }
  const auto reach = [&](double end) {
    return std::hypot(widening * LogRatio(end, shift.ratio.value), between);
  };
  return Around(shift.ratio.value, shift.drift.value_or(1),
                reach(shift.ratio.interval->low),
                reach(shift.ratio.interval->high));
}

stats::Interval Covering(const stats::Interval& a, const stats::Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

// The ends can tell a change that the medians cannot, and can show that the
// medians only went from one mode to the other.
model::JointRatio CheckAgainstEnds(const stats::Estimate& medians,
                                   const model::EndsShift& ends,
                                   double chance) {
  const double critical = Critical(kGuessFreedom + ends.steps, chance);
  const auto around = [&](const model::EndsShift::End& end) {
    const double reach = critical * end.sigma;
    return Around(end.ratio, ends.drift, reach, reach);
  };
  const stats::Interval fast = around(ends.fast);
  const stats::Interval slow = around(ends.slow);
  const stats::Interval both = Covering(fast, slow);
  const bool medians_moved = !medians.interval->Contains(1);
  const bool same_way = (medians.value > 1) == (both.low > 1);
  if (!both.Contains(1) && !(medians_moved && same_way)) {
    const bool fast_moved_less = std::abs(std::log(ends.fast.ratio)) <
                                 std::abs(std::log(ends.slow.ratio));
    return {
        .ratio = {fast_moved_less ? ends.fast.ratio : ends.slow.ratio, both},
        .by_ends = true};
  }
  if (!medians_moved) return {medians};
  for (const stats::Interval& end : {fast, slow}) {
    if (end.Contains(1) && !end.Contains(medians.value)) {
      return {.ratio = {medians.value, Covering(*medians.interval, end)},
              .end_stayed = true};
    }
  }
  return {medians};
}

}  // namespace

model::Shift ShiftAcrossRuns(const model::Observation& before,
                             const model::Observation& after,
                             std::span<const model::Observation> past) {
  const std::vector<Step> steps = StepsOf(past);
  return {.ratio = stats::EstimateUnpairedRatio(*after.time, *before.time),
          .rounds = std::min(before.rounds, after.rounds),
          .spread = SpreadOf(before, after, steps),
          .drift = DriftBetween(before, after),
          .ends = ShiftOfEnds(before, after, steps)};
}

model::JointRatio EstimateJointly(const model::Shift& shift,
                                  size_t comparisons) {
  if (!shift.ratio.interval || shift.rounds < 2) return {{shift.ratio.value}};
  const double chance = kFalseAlarms / std::max<size_t>(comparisons, 1);
  const stats::Estimate medians{shift.ratio.value,
                                IntervalOfMedians(shift, chance)};
  if (!shift.ends || !shift.ends->two_modes) return {medians};
  return CheckAgainstEnds(medians, *shift.ends, chance);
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
