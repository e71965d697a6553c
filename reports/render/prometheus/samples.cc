#include "reports/render/prometheus/samples.h"

#include <algorithm>
#include <string>
#include <utility>

#include "reports/analysis/gate/regression.h"
#include "reports/wording/live/live_text.h"

namespace boardbench::prometheus {
namespace {

// Queries name these, so they do not follow the wording of the page.
std::string StateName(model::Availability availability) {
  switch (availability) {
    case model::Availability::kIdle:
      return "idle";
    case model::Availability::kBusy:
      return "busy";
    case model::Availability::kReserved:
      return "reserved";
    case model::Availability::kUnreachable:
      return "unreachable";
    case model::Availability::kRefused:
      return "refused";
    case model::Availability::kIncompatible:
      return "incompatible";
    case model::Availability::kUnknown:
      break;
  }
  return "unknown";
}

bool IsWaiting(const v1::JobGlance& glance) {
  return glance.job().state() == v1::Progress::QUEUED ||
         glance.job().state() == v1::Progress::WAITING_FOR_BOARD;
}

}  // namespace

BoardSample SampleOf(const model::BoardNow& board) {
  BoardSample sample{.device = board.name,
                     .state = StateName(board.availability),
                     .seen_unix_s = board.answered_unix_s};
  if (board.availability != model::Availability::kUnknown)
    sample.up = board.is_up();
  if (!board.is_up()) return sample;
  sample.queued_jobs = std::ranges::count_if(board.glance.jobs(), IsWaiting);
  const v1::Reading& reading = board.glance.reading();
  if (reading.has_max_temp_c()) sample.celsius = reading.max_temp_c();
  if (reading.has_throttled()) sample.throttled = reading.throttled();
  if (board.checkup) {
    sample.serious_findings = std::ranges::count(
        live::Findings(board), true, &wording::AilmentText::serious);
  }
  return sample;
}

ResultSample SampleOf(model::SeriesKey key, std::string label,
                      const model::Observation& latest) {
  return {.key = std::move(key),
          .label = std::move(label),
          .status = latest.status,
          .unix_s = latest.occasion->started_unix_s,
          .time = latest.time,
          .ttft = latest.language ? latest.language->ttft_s : std::nullopt,
          .max_streams = latest.max_streams};
}

void AddHistory(const model::CaseHistory& history, ResultSample& result) {
  if (history.change_points.empty()) return;
  const auto time_of = [&](size_t point) {
    return history.points[point].observation.occasion->started_unix_s;
  };
  const model::ChangePoint& change = history.change_points.back();
  result.change = {change.ratio, time_of(change.point)};
  result.change_is_provisional = change.provisional;
  if (const auto regression = gate::StandingRegression(history))
    result.regression = {regression->ratio, time_of(regression->confirmed_at)};
}

}  // namespace boardbench::prometheus
