#include "common/stats/change_points.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/stats/log_error.h"

namespace boardbench::stats {
namespace {

constexpr size_t kFewestRuns = 4;
constexpr double kLeastNoise = 0.01;
// The median size of the difference of two standard normal values.
constexpr double kMedianStep = 0.954;
// In units of the noise.
constexpr double kSpike = 3;

// The indexes of all but the runs that are far above, or far below, both their
// neighbours. The first run has the next two in their place.
std::vector<size_t> WithoutSpikes(const std::vector<double>& logs,
                                  double noise) {
  std::vector<size_t> kept;
  for (size_t i = 0; i + 1 < logs.size(); ++i) {
    const auto [low, high] = std::minmax(logs[i == 0 ? 2 : i - 1], logs[i + 1]);
    if (logs[i] > low - kSpike * noise && logs[i] < high + kSpike * noise)
      kept.push_back(i);
  }
  kept.push_back(logs.size() - 1);
  return kept;
}

// The starts of the levels that minimise the squared error plus `penalty` for
// each of them.
std::vector<size_t> Partition(const std::vector<double>& values,
                              double penalty) {
  std::vector<double> least(values.size() + 1,
                            std::numeric_limits<double>::infinity());
  std::vector<size_t> last_start(values.size() + 1);
  least[0] = 0;
  for (size_t end = 1; end <= values.size(); ++end) {
    double sum = 0;
    double squares = 0;
    for (size_t start = end; start-- > 0;) {
      const double value = values[start] - values[end - 1];
      sum += value;
      squares += value * value;
      const double cost =
          least[start] + squares - sum * sum / (end - start) + penalty;
      if (cost >= least[end]) continue;
      least[end] = cost;
      last_start[end] = start;
    }
  }
  std::vector<size_t> starts;
  for (size_t at = last_start.back(); at > 0; at = last_start[at])
    starts.insert(starts.begin(), at);
  return starts;
}

}  // namespace

// Steps between neighbours tell the noise, as few of them span a change.
double NoiseOfRuns(std::span<const Estimate> runs) {
  std::vector<double> steps;
  std::vector<double> errors;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (i > 0) {
      steps.push_back(
          std::abs(std::log(runs[i].value) - std::log(runs[i - 1].value)));
    }
    errors.push_back(LogError(runs[i]).value_or(0));
  }
  return std::max({Median(steps) / kMedianStep, Median(errors), kLeastNoise});
}

std::vector<size_t> FindChangePoints(std::span<const Estimate> runs) {
  if (runs.size() < kFewestRuns) return {};
  std::vector<double> logs;
  logs.reserve(runs.size());
  for (const Estimate& run : runs) logs.push_back(std::log(run.value));
  const double noise = NoiseOfRuns(runs);
  const std::vector<size_t> kept = WithoutSpikes(logs, noise);
  std::vector<double> values;
  values.reserve(kept.size());
  for (const size_t index : kept) values.push_back(logs[index]);

  // A long series has more places for a chance step, and a short one a less
  // certain noise.
  const double n = runs.size();
  std::vector<size_t> starts =
      Partition(values, noise * noise * (6 + 2 * std::log(n)) * (1 + 12 / n));
  for (size_t& start : starts) start = kept[start];
  return starts;
}

}  // namespace boardbench::stats
