#include "reports/analysis/measure/calm.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "common/stats/interval.h"

namespace boardbench::measure {
namespace {

// A round is calm if its kernel came within this of the run's best, or was
// among so many best.
constexpr double kCalmKernel = 1.06;
constexpr size_t kFewestCalm = 3;
// A long run's very fastest and slowest rounds are luck.
constexpr size_t kRoundsForEachPassedOver = 20;

// The longest that the scheduler lets another program keep a core, and the most
// programs that are taken to share one.
constexpr double kLongestTurnS = 0.01;
constexpr double kMostNeighbours = 3;

constexpr double kSteady = 1.02;

double Waiting(const model::Trace& trace, size_t round) {
  return std::max(0.0, trace.time_s[round] - trace.cpu_s[round]);
}

// Whether others on its core can account for all of the round's waiting.
bool WasCrowded(const model::Trace& trace, size_t round) {
  return Waiting(trace, round) <=
         std::min(trace.preemptions[round] * kLongestTurnS,
                  trace.cpu_s[round] * kMostNeighbours);
}

}  // namespace

model::Calm CalmOf(std::span<const double> values, const model::Trace& trace) {
  std::vector<double> sorted = stats::Finite(values);
  std::ranges::sort(sorted);
  const size_t passed_over = (sorted.size() - 1) / kRoundsForEachPassedOver;
  model::Calm calm{.fastest = sorted[passed_over],
                   .typical = stats::Median(sorted),
                   .reference_version = trace.reference_version,
                   .slowest = sorted[sorted.size() - 1 - passed_over]};
  std::vector<double> reference_s = trace.reference_s;
  for (size_t i = 0; i < reference_s.size(); ++i) {
    if (!std::isfinite(values[i])) reference_s[i] = 0;
  }
  std::vector<double> timed = reference_s;
  std::erase(timed, 0);
  if (timed.empty()) return calm;
  std::ranges::sort(timed);
  calm.reference_s = timed.front();
  if (timed.size() < kFewestCalm) return calm;
  const double bar =
      std::max(timed.front() * kCalmKernel, timed[kFewestCalm - 1]);
  std::vector<double> chosen;
  for (size_t i = 0; i < values.size(); ++i) {
    if (reference_s[i] > 0 && reference_s[i] <= bar)
      chosen.push_back(values[i]);
  }
  calm.typical = std::max(calm.fastest, stats::Median(chosen));
  return calm;
}

// What even the luckiest round waited may be the work's own. If that round too
// was crowded, it may as well not be.
model::Calm CalmTime(const model::Trace& trace) {
  double least_waiting = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < trace.time_s.size(); ++i)
    least_waiting = std::min(least_waiting, Waiting(trace, i));
  std::vector<double> own = trace.time_s;
  bool always_crowded = true;
  for (size_t i = 0; i < own.size(); ++i) {
    always_crowded &= WasCrowded(trace, i);
    if (WasCrowded(trace, i)) own[i] -= Waiting(trace, i) - least_waiting;
  }
  model::Calm calm = CalmOf(own, trace);
  if (always_crowded) calm.fastest -= least_waiting;
  // Waiting that varies may be for work that a daemon does on the same cores.
  if (trace.most_cpu_s && stats::Median(own) <= kSteady * calm.fastest)
    calm.exposure = std::min(1.0, *trace.most_cpu_s / calm.fastest);
  return calm;
}

}  // namespace boardbench::measure
