#include "common/stats/interval.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "common/stats/ranks.h"

namespace boardbench::stats {
namespace {

constexpr double kNormal975 = 1.959964;

// A few rounds say little about their own correlation, so its estimate starts
// from a cautious guess that weighs as much as this many rounds.
constexpr double kGuessedCorrelation = 0.72;
constexpr double kGuessRounds = 20;
constexpr double kMostCorrelation = 0.95;
// As in Student's t, few rounds leave their own spread in doubt.
constexpr double kDoubtRounds = 3.5;

double Correlation(const Ranking& ranking) {
  const double n = ranking.ranks.size();
  const double seen = NeighbourCorrelation(ranking);
  // A sample's lag-1 correlation falls short by about (1 + 4r) / n.
  const double unbiased = seen + (1 + 4 * seen) / n;
  return std::clamp(
      (n * unbiased + kGuessRounds * kGuessedCorrelation) / (n + kGuessRounds),
      0.0, kMostCorrelation);
}

// The variance of the number of rounds that fall below the true median. If
// rounds k apart have correlation r^k, their sides of the median have
// correlation (2 / pi) asin(r^k).
double CountVariance(size_t rounds, double correlation) {
  constexpr double kNegligible = 1e-3;
  double sum = rounds;
  double at_lag = correlation;
  for (size_t lag = 1; lag < rounds && at_lag > kNegligible; ++lag) {
    sum += 2 * (rounds - lag) * (2 / std::numbers::pi) * std::asin(at_lag);
    at_lag *= correlation;
  }
  return sum / 4;
}

// The value at a fractional index. Past either end it goes on in steps of the
// mean gap; on a logarithmic scale, so that it stays positive.
double ValueAt(const std::vector<double>& sorted, double index) {
  const double last = sorted.size() - 1;
  const double inside = std::clamp(index, 0.0, last);
  const double value = std::lerp(sorted[static_cast<size_t>(inside)],
                                 sorted[static_cast<size_t>(std::ceil(inside))],
                                 inside - std::floor(inside));
  if (index == inside) return value;
  return value *
         std::pow(sorted.back() / sorted.front(), (index - inside) / last);
}

double PositiveAndFinite(double value) {
  return std::clamp(value, std::numeric_limits<double>::min(),
                    std::numeric_limits<double>::max());
}

std::vector<double> Ratios(std::span<const double> numerator,
                           std::span<const double> denominator) {
  std::vector<double> ratios(std::min(numerator.size(), denominator.size()));
  for (size_t i = 0; i < ratios.size(); ++i) {
    ratios[i] = PositiveAndFinite(numerator[i] / denominator[i]);
  }
  return ratios;
}

// The interval's ends are `reach` places from the middle.
Estimate AroundMiddle(const std::vector<double>& sorted, double reach) {
  const double middle = (sorted.size() - 1) / 2.0;
  return {ValueAt(sorted, middle),
          Interval{PositiveAndFinite(ValueAt(sorted, middle - reach)),
                   PositiveAndFinite(ValueAt(sorted, middle + reach))}};
}

}  // namespace

std::vector<double> Finite(std::span<const double> values) {
  std::vector<double> finite(values.begin(), values.end());
  std::erase_if(finite, [](double value) { return !std::isfinite(value); });
  return finite;
}

double Median(std::span<const double> values) {
  std::vector<double> copy(values.begin(), values.end());
  const auto upper = copy.begin() + copy.size() / 2;
  std::nth_element(copy.begin(), upper, copy.end());
  if (copy.size() % 2 == 1) return *upper;
  return std::lerp(*std::max_element(copy.begin(), upper), *upper, 0.5);
}

Estimate EstimateMedian(std::span<const double> rounds) {
  if (rounds.size() < kRoundsForInterval) return {Median(rounds)};
  const Ranking ranking = Rank(rounds);
  return AroundMiddle(
      ranking.sorted,
      kNormal975 * (1 + kDoubtRounds / rounds.size()) *
          std::sqrt(CountVariance(rounds.size(), Correlation(ranking))));
}

// The lot makes each ratio's side of the true one a fair coin, however the
// noise is correlated. Robbins's normal mixture bounds their count at all
// times.
Estimate EstimateAtAnyLook(std::span<const double> numerator,
                           std::span<const double> denominator, double chance) {
  // The bound is tightest at about ten times this many blocks.
  constexpr double kMixtureBlocks = 4;
  std::vector<double> ratios = Ratios(numerator, denominator);
  if (ratios.size() < kRoundsForInterval) return {Median(ratios)};
  std::sort(ratios.begin(), ratios.end());
  const double weight = ratios.size() + kMixtureBlocks;
  return AroundMiddle(
      ratios, std::sqrt(weight *
                        std::log(weight / (kMixtureBlocks * chance * chance))) /
                  2);
}

Estimate EstimatePairedRatio(std::span<const double> numerator,
                             std::span<const double> denominator) {
  return EstimateMedian(Ratios(numerator, denominator));
}

Estimate EstimateUnpairedRatio(const Estimate& numerator,
                               const Estimate& denominator) {
  const double ratio = PositiveAndFinite(numerator.value / denominator.value);
  if (!numerator.interval || !denominator.interval) return {ratio};
  // Independent errors add in squares. Each side is summed by itself, which
  // keeps the skew of the two intervals.
  const auto factor = [&](double top, double bottom) {
    return std::exp(std::hypot(std::log(top / numerator.value),
                               std::log(bottom / denominator.value)));
  };
  const Interval& top = *numerator.interval;
  const Interval& bottom = *denominator.interval;
  return {ratio,
          Interval{PositiveAndFinite(ratio / factor(top.low, bottom.high)),
                   PositiveAndFinite(ratio * factor(top.high, bottom.low))}};
}

std::optional<double> RelativeHalfWidth(const Estimate& estimate) {
  if (!estimate.interval) return std::nullopt;
  return (estimate.interval->high - estimate.interval->low) / 2 /
         estimate.value;
}

}  // namespace boardbench::stats
