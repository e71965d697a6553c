#include "reports/analysis/gate/history.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/stats/change_points.h"
#include "reports/analysis/gate/differences.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::gate {
namespace {

std::span<const model::HistoryPoint> PointsOf(const model::CaseHistory& history,
                                              const model::Level& level) {
  return std::span(history.points)
      .subspan(level.first, level.last - level.first + 1);
}

double MedianTime(std::span<const model::HistoryPoint> points) {
  std::vector<double> times;
  for (const model::HistoryPoint& point : points) {
    if (point.observation.time) times.push_back(point.observation.time->value);
  }
  return stats::Median(times);
}

std::optional<double> MedianReference(
    std::span<const model::HistoryPoint> points, uint32_t version) {
  std::vector<double> times;
  for (const model::HistoryPoint& point : points) {
    const model::Observation& seen = point.observation;
    if (seen.reference && seen.occasion->reference_version == version)
      times.push_back(seen.reference->value);
  }
  return measure::MedianIfAny(times);
}

model::ChangePoint Between(const model::CaseHistory& history,
                           const model::Level& before,
                           const model::Level& after) {
  const model::Observation& first = history.points[after.first].observation;
  model::ChangePoint change{
      .point = after.first,
      .ratio = after.median_s / before.median_s,
      .differences = history.points[after.first].differences,
      .provisional =
          after.first == after.last && &after == &history.levels.back()};
  const uint32_t version = first.occasion->reference_version;
  const auto from = MedianReference(PointsOf(history, before), version);
  const auto to = MedianReference(PointsOf(history, after), version);
  if (from && to) change.reference_ratio = *to / *from;
  return change;
}

}  // namespace

model::CaseHistory TraceHistory(model::Series series) {
  model::CaseHistory history{.key = std::move(series.key),
                             .label = std::move(series.label)};
  std::vector<size_t> timed;
  std::vector<stats::Estimate> times;
  for (model::Observation& seen : series.observations) {
    model::HistoryPoint point{std::move(seen)};
    if (!timed.empty()) {
      point.differences = FindDifferences(
          history.points[timed.back()].observation, point.observation);
    }
    if (point.observation.time) {
      timed.push_back(history.points.size());
      times.push_back(*point.observation.time);
    }
    history.points.push_back(std::move(point));
  }
  if (timed.empty()) return history;

  std::vector<size_t> ends = stats::FindChangePoints(times);
  ends.push_back(timed.size());
  size_t start = 0;
  for (const size_t end : ends) {
    model::Level level{.first = timed[std::exchange(start, end)],
                       .last = timed[end - 1]};
    level.median_s = MedianTime(PointsOf(history, level));
    history.levels.push_back(level);
  }
  for (size_t i = 1; i < history.levels.size(); ++i) {
    history.change_points.push_back(
        Between(history, history.levels[i - 1], history.levels[i]));
  }
  return history;
}

bool IsOfTokens(const model::CaseHistory& history) {
  return std::ranges::any_of(history.points, [](const auto& point) {
    return point.observation.language.has_value();
  });
}

model::CaseHistory FirstTokenHistory(const model::CaseHistory& history) {
  model::Series series{history.key, history.label};
  if (!IsOfTokens(history)) return TraceHistory(std::move(series));
  for (const model::HistoryPoint& point : history.points) {
    model::Observation& seen =
        series.observations.emplace_back(point.observation);
    seen.time = seen.language ? seen.language->ttft_s : std::nullopt;
  }
  return TraceHistory(std::move(series));
}

}  // namespace boardbench::gate
