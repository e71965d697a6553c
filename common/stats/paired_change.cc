#include "common/stats/paired_change.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace boardbench::stats {
namespace {

// Of an operation on one core it is 1, give or take the two clocks' noise.
constexpr double kLeastWallOverCpuOnOneCore = 0.9;

// Its least disturbed round's.
double LeastWallOverCpu(const Evidence& evidence) {
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < evidence.rounds.size(); ++i)
    least = std::min(least, evidence.rounds[i] / evidence.cpu_s[i]);
  return least;
}

bool HasCpuTimes(const Evidence& evidence) {
  return evidence.cpu_s.size() == evidence.rounds.size() &&
         std::ranges::all_of(evidence.cpu_s,
                             [](double time) { return time > 0; });
}

}  // namespace

Answer AnswerOn(const Estimate& worse, double limit) {
  if (!worse.interval) return Answer::kOpen;
  if (worse.interval->low > 1 + limit) return Answer::kPast;
  return worse.interval->high <= 1 + limit ? Answer::kWithin : Answer::kOpen;
}

// A neighbour on the core adds waiting, not work. Work on one core takes at
// least its CPU time, and the old variant has shown how little it needs beyond
// its own. That bounds the change from below, and never lets one pass.
TimeChange PairedTimeChange(const Evidence& old, const Evidence& fresh,
                            double chance) {
  Estimate wall = EstimateAtAnyLook(fresh.rounds, old.rounds, chance);
  const std::optional<Estimate> cpu = PairedCpuChange(old, fresh, chance / 2);
  if (!wall.interval || !cpu) return {wall};
  const double fresh_least = LeastWallOverCpu(fresh);
  const double low = cpu->interval->low * std::min(1.0, fresh_least) /
                     std::max(1.0, LeastWallOverCpu(old));
  if (fresh_least < kLeastWallOverCpuOnOneCore ||
      low <= std::max(1.0, wall.interval->low) || low >= wall.interval->high)
    return {wall};
  if (wall.interval->low > 1 && low <= wall.value)
    return {{wall.value, Interval{low, wall.interval->high}}};
  return {{cpu->value,
           Interval{low, std::max(wall.interval->high, cpu->interval->high)}},
          /*by_cpu=*/true};
}

std::optional<Estimate> PairedCpuChange(const Evidence& old,
                                        const Evidence& fresh, double chance) {
  if (!HasCpuTimes(old) || !HasCpuTimes(fresh)) return std::nullopt;
  return EstimateAtAnyLook(fresh.cpu_s, old.cpu_s, chance);
}

std::pair<std::vector<double>, std::vector<double>> AsCosts(
    const Series& old, const Series& fresh) {
  const std::vector<double> known = Finite(old.values);
  std::vector<double> all = Finite(fresh.values);
  all.insert(all.end(), known.begin(), known.end());
  std::pair costs(old.values, fresh.values);
  if (known.empty()) return costs;
  const auto [least, most] = std::ranges::minmax(all);
  const double power = fresh.higher_is_better ? -1 : 1;
  // Across zero there are no ratios. A step then counts as a share of the old
  // value, or if that is 0 of the largest.
  double scale = std::abs(Median(known));
  if (scale == 0)
    scale = std::max({-least, most, std::numeric_limits<double>::min()});
  for (std::vector<double>* side : {&costs.first, &costs.second}) {
    for (double& value : *side) {
      if (!std::isfinite(value)) continue;
      value = least > 0 ? std::pow(value, power)
              : most < 0
                  ? std::pow(-value, -power)
                  : std::exp(std::clamp(power * value / scale, -100.0, 100.0));
    }
  }
  return costs;
}

std::optional<Estimate> PairedFigureChange(const Series& old,
                                           const Series& fresh, double chance) {
  const auto [before, after] = AsCosts(old, fresh);
  std::vector<double> numerator;
  std::vector<double> denominator;
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (!std::isfinite(before[i]) || !std::isfinite(after[i])) continue;
    numerator.push_back(after[i]);
    denominator.push_back(before[i]);
  }
  if (numerator.empty()) return std::nullopt;
  return EstimateAtAnyLook(numerator, denominator, chance);
}

}  // namespace boardbench::stats
