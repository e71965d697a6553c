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

  // How much the count beyond it varies: as the rounds show, and no less than
  // among independent times.
  double squares = 0;
  for (const std::vector<double>& round : rounds) {
    const double beyond =
        std::ranges::count_if(round, [&](double time) { return time > p99; });
    squares += std::pow(beyond - kBeyond * round.size(), 2);
  }
  const double freedom = rounds.size() - 1;
  const double reach =
      std::ceil(CriticalValue(freedom, stats::kFalseAlarms) *
                std::sqrt(std::max(squares * rounds.size() / freedom,
                                   kBeyond * (1 - kBeyond) * times.size())));
  const double room = times.size() - 1 - place;
  const double low =
      AtPlace(times, static_cast<size_t>(std::max(0.0, place - reach)));
  const double high =
      AtPlace(times, place + static_cast<size_t>(std::min(reach, room)));
  // Past the slowest time, it goes on as the tail has.
  return stats::Estimate{
      p99, stats::Interval{
               low, p99 * std::pow(high / p99, std::max(1.0, reach / room))}};
}

}  // namespace boardbench::measure
