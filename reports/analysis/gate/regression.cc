#include "reports/analysis/gate/regression.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "common/stats/change_points.h"

namespace boardbench::gate {
namespace {

// Indexes into CaseHistory::points, both ends included.
std::vector<size_t> TimedPoints(const model::CaseHistory& history, size_t first,
                                size_t last) {
  std::vector<size_t> timed;
  for (size_t at = first; at <= last; ++at) {
    if (history.points[at].observation.time) timed.push_back(at);
  }
  return timed;
}

// A lab has thousands of histories, so a step must be far rarer by chance than
// a change point is. Few runs tell the noise poorly.
double LeastSureRatio(const model::CaseHistory& history, size_t runs_before,
                      size_t runs_after) {
  std::vector<stats::Estimate> times;
  for (const model::HistoryPoint& point : history.points) {
    if (point.observation.time) times.push_back(*point.observation.time);
  }
  const double errors = 6 + 300.0 / std::pow(times.size(), 2);
  return std::exp(errors * stats::NoiseOfRuns(times) *
                  std::sqrt(1.0 / runs_before + 1.0 / runs_after));
}

// More streams take longer, and a workload's new version does other work.
bool IsNoMoreWork(const model::Observation& before,
                  const model::Observation& after) {
  return before.workload_version == after.workload_version &&
         after.max_streams <= before.max_streams;
}

}  // namespace

std::optional<Regression> StandingRegression(
    const model::CaseHistory& history) {
  if (history.change_points.empty()) return std::nullopt;
  const model::Level& latest = history.levels.back();
  double fastest_since_s = latest.median_s;
  for (size_t level = history.levels.size() - 1; level > 0; --level) {
    const model::Level& before = history.levels[level - 1];
    const model::Level& after = history.levels[level];
    fastest_since_s = std::min(fastest_since_s, after.median_s);
    const std::vector<size_t> since =
        TimedPoints(history, after.first, latest.last);
    const double ratio = fastest_since_s / before.median_s;
    if (since.size() >= 2 &&
        IsNoMoreWork(history.points[before.last].observation,
                     history.points[latest.last].observation) &&
        ratio > LeastSureRatio(
                    history,
                    TimedPoints(history, before.first, before.last).size(),
                    since.size())) {
      return Regression{.ratio = ratio, .confirmed_at = since[1]};
    }
  }
  return std::nullopt;
}

}  // namespace boardbench::gate
