#include "reports/gate/shift.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <vector>

#include "common/stats/log_error.h"
#include "reports/gate/differences.h"

namespace boardbench {
namespace {

constexpr double kFalseAlarms = 0.05;

// Without history, runs are taken to differ by this, and by a share of what
// their rounds do. The guess weighs as much as a few steps between past runs.
constexpr double kGuessedSpread = 0.01;
constexpr double kShareOfRoundSpread = 0.5;
constexpr double kGuessSteps = 4;
// How far the guess is trusted in the tails, in degrees of freedom.
constexpr double kGuessFreedom = 15;

double Square(double value) { return value * value; }

// Student's t that a two-sided test passes with this chance.
double Critical(double freedom, double chance) {
  return quantile(complement(boost::math::students_t(freedom), chance / 2));
}

double ErrorOf(const Observation& seen) {
  return LogError(*seen.time).value_or(0);
}

// The rounds' standard deviation that their interval implies.
double RoundSpread(const Observation& seen) {
  constexpr double kErrorOfMedian = 1.8;
  return ErrorOf(seen) * std::sqrt(seen.rounds) / kErrorOfMedian;
}

bool AreAlike(const Observation& a, const Observation& b) {
  return a.time && b.time &&
         std::ranges::all_of(FindDifferences(a, b), [](const Difference& one) {
           return one.kind == Difference::Kind::kSoftware;
         });
}

// The few steps that span a change of code must not count as noise.
double CappedMeanSquare(const std::vector<double>& sizes) {
  constexpr double kCap = 4.5;
  const double cap = kCap * std::max(Median(sizes), kGuessedSpread);
  double sum = 0;
  for (const double size : sizes) sum += Square(std::min(size, cap));
  return sum / sizes.size();
}

struct Steps {
  // Sizes on a logarithmic scale: as measured, and less the board's drift.
  std::vector<double> plain;
  std::vector<double> less_drift;
  // The sum of the variances that the runs' own rounds account for.
  double explained = 0;
};

std::optional<double> DriftBetween(const Observation& before,
                                   const Observation& after) {
  const std::optional<Estimate> ratio = ReferenceRatio(before, after);
  if (!ratio || (ratio->interval && ratio->interval->Contains(1)))
    return std::nullopt;
  return ratio->value;
}

// From each run to the next that did the same work on the same board.
Steps StepsOf(std::span<const Observation> past) {
  Steps steps;
  for (auto from = past.begin(); from != past.end(); ++from) {
    const auto to = std::find_if(from + 1, past.end(), [&](const auto& later) {
      return AreAlike(*from, later);
    });
    if (to == past.end()) continue;
    const double step = std::log(to->time->value) - std::log(from->time->value);
    steps.plain.push_back(std::abs(step));
    steps.less_drift.push_back(
        std::abs(step - std::log(DriftBetween(*from, *to).value_or(1))));
    steps.explained += Square(ErrorOf(*from)) + Square(ErrorOf(*to));
  }
  return steps;
}

RunSpread SpreadOf(const Observation& before, const Observation& after,
                   std::span<const Observation> past) {
  const double guess =
      Square(kGuessedSpread) +
      Square(kShareOfRoundSpread) *
          (Square(RoundSpread(before)) + Square(RoundSpread(after))) / 2;
  const Steps steps = StepsOf(past);
  const size_t count = steps.plain.size();
  if (count == 0) return {std::sqrt(guess), 0};
  // The interval covers the drift by itself, so it is not counted twice.
  const double step = std::min(CappedMeanSquare(steps.plain),
                               CappedMeanSquare(steps.less_drift));
  const double seen = std::max(0.0, step - steps.explained / count) / 2;
  return {
      std::sqrt((count * seen + kGuessSteps * guess) / (count + kGuessSteps)),
      count};
}

// exp(), short of 0 and infinity.
double Factor(double log) { return std::exp(std::clamp(log, -700.0, 700.0)); }

}  // namespace

Shift ShiftAcrossRuns(const Observation& before, const Observation& after,
                      std::span<const Observation> past) {
  return {.ratio = EstimateUnpairedRatio(*after.time, *before.time),
          .rounds = std::min(before.rounds, after.rounds),
          .spread = SpreadOf(before, after, past),
          .drift = DriftBetween(before, after)};
}

std::optional<Interval> JointInterval(const Shift& shift, size_t comparisons) {
  if (!shift.ratio.interval || shift.rounds < 2) return std::nullopt;
  const double chance = kFalseAlarms / std::max<size_t>(comparisons, 1);
  const double freedom = shift.rounds - 1.0;
  const double widening =
      Critical(freedom, chance) / Critical(freedom, kFalseAlarms);
  double between = 0;
  if (shift.spread) {
    between = std::sqrt(2) * shift.spread->sigma *
              Critical(kGuessFreedom + shift.spread->steps, chance);
  }
  const double centre = std::log(shift.ratio.value);
  const auto reach = [&](double end) {
    return std::hypot(widening * (std::log(end) - centre), between);
  };
  const double less_drift = centre - std::log(shift.drift.value_or(1));
  return Interval{
      Factor(std::min(centre, less_drift) - reach(shift.ratio.interval->low)),
      Factor(std::max(centre, less_drift) + reach(shift.ratio.interval->high))};
}

ChangeVerdict VerdictOn(const std::optional<Interval>& interval,
                        double margin) {
  if (!interval) return ChangeVerdict::kInconclusive;
  if (interval->low > 1) return ChangeVerdict::kSlower;
  if (interval->high < 1) return ChangeVerdict::kFaster;
  return interval->low >= 1 / (1 + margin) && interval->high <= 1 + margin
             ? ChangeVerdict::kSame
             : ChangeVerdict::kInconclusive;
}

}  // namespace boardbench
