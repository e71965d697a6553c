#include "reports/analysis/measure/tail.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/stats/paired_change.h"
#include "reports/analysis/measure/critical_value.h"

namespace boardbench::measure {
namespace {

std::vector<double> Pooled(const TimesByRound& rounds) {
  std::vector<double> times;
  for (const std::vector<double>& round : rounds)
    times.insert(times.end(), round.begin(), round.end());
  return times;
}

double AtPlace(std::vector<double>& times, size_t place) {
  const auto at = times.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(times.begin(), at, times.end());
  return *at;
}

size_t PlaceOf(int percent, size_t count) {
  return (count * percent + 99) / 100 - 1;
}

}  // namespace

// A tail needs ten times beyond it.
std::vector<model::Percentile> Percentiles(const TimesByRound& rounds) {
  constexpr std::pair<int, size_t> kTimesNeeded[] = {
      {50, stats::kRoundsForInterval}, {90, 100}, {99, stats::kSamplesForP99}};
  std::vector<double> times = Pooled(rounds);
  std::vector<model::Percentile> percentiles;
  for (const auto& [percent, needed] : kTimesNeeded) {
    if (times.size() < needed) break;
    percentiles.push_back(
        {percent, Seconds(AtPlace(times, PlaceOf(percent, times.size())))});
  }
  return percentiles;
}

std::optional<stats::Estimate> EstimateP99(const TimesByRound& rounds) {
  constexpr double kBeyond = 0.01;
  std::vector<double> times = Pooled(rounds);
  if (times.size() < stats::kSamplesForP99) return std::nullopt;
  const size_t place = PlaceOf(99, times.size());
  const double p99 = AtPlace(times, place);
  if (rounds.size() < stats::kRoundsForInterval) return stats::Estimate{p99};

  // How much the count beyond it varies, as the rounds show.
  double squares = 0;
  std::vector<double> own_p99s;
  for (std::vector<double> round : rounds) {
    if (round.empty()) continue;
    const double beyond =
        std::ranges::count_if(round, [&](double time) { return time > p99; });
    squares += std::pow(beyond - kBeyond * round.size(), 2);
    own_p99s.push_back(AtPlace(round, PlaceOf(99, round.size())));
  }
  const double freedom = rounds.size() - 1;
  const double critical = CriticalValue(freedom, stats::kFalseAlarms);
  const double independent = kBeyond * (1 - kBeyond) * times.size();
  const double seen = std::max(squares * rounds.size() / freedom, independent);
  const auto beside = [&](double side, double variance) {
    const double reach = std::ceil(critical * std::sqrt(variance));
    return AtPlace(times, static_cast<size_t>(std::clamp<double>(
                              place + side * reach, 0, times.size() - 1)));
  };
  // Past the slowest time, or short of a lone spike, the bound is a round that
  // is one mean step worse than the worst.
  const auto [best, worst] = std::ranges::minmax(own_p99s);
  const double next_round = std::max(
      worst * std::pow(worst / best, 1 / freedom), beside(1, independent));
  const bool past_all = place + critical * std::sqrt(seen) > times.size() - 1;
  const double high =
      past_all ? next_round : std::min(beside(1, seen), next_round);
  return stats::Estimate{p99, stats::Interval{beside(-1, seen), high}};
}

}  // namespace boardbench::measure
