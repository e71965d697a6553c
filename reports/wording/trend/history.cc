#include "reports/wording/trend/history.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/gate/history.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench::trend {
namespace {

// Of what MedianText shows.
wording::WordCell ChangeCell(const model::CaseHistory& history,
                             const model::ChangePoint& change) {
  return {
      wording::ChangeText(gate::IsOfTokens(history) ? 1 / change.ratio
                                                    : change.ratio) +
          (change.provisional ? "?" : ""),
      change.ratio > 1 ? wording::TextStyle::kBad : wording::TextStyle::kGood};
}

std::string MedianText(const model::Observation& seen) {
  if (!seen.time) return wording::StatusName(seen.status);
  if (seen.language) return wording::TokenRateText(seen.time->value);
  return FormatTime(Seconds(seen.time->value)) +
         (seen.max_streams ? " at " + Count(*seen.max_streams, "stream") : "");
}

}  // namespace

std::string Sparkline(const model::CaseHistory& history) {
  constexpr size_t kLongest = 30;
  constexpr double kLeastSpan = 0.1;
  constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto points =
      std::span(history.points).last(std::min(kLongest, history.points.size()));
  const double sign = gate::IsOfTokens(history) ? -1 : 1;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const model::HistoryPoint& point : points) {
    if (!point.observation.time) continue;
    low = std::min(low, sign * std::log(point.observation.time->value));
    high = std::max(high, sign * std::log(point.observation.time->value));
  }
  std::string line;
  for (const model::HistoryPoint& point : points) {
    if (const std::optional<stats::Estimate>& time = point.observation.time) {
      const double height = (sign * std::log(time->value) - low) /
                            std::max(high - low, kLeastSpan);
      line += kBars[std::lround(height * (kBars.size() - 1))];
    } else {
      line += "·";
    }
  }
  return line;
}

wording::WordTable PointsTable(const model::CaseHistory& history) {
  wording::WordTable table{
      .header = {"run", "started", "label", "commit", "median", "95%", "change",
                 "first token", "memory", "what differs"},
      .numbers = {4, 5, 6, 7, 8}};
  auto change = history.change_points.begin();
  for (size_t i = 0; i < history.points.size(); ++i) {
    const model::Observation& seen = history.points[i].observation;
    const model::Occasion& run = *seen.occasion;
    const bool changed =
        change != history.change_points.end() && change->point == i;
    const auto language = seen.language.value_or(model::LanguageObservation());
    table.rows.push_back(
        {{run.run_id},
         {wording::DateText(run.started_unix_s)},
         {run.label},
         {wording::ShortCommit(run.git_commit, run.git_dirty)},
         {MedianText(seen)},
         {seen.time ? wording::HalfWidthText(*seen.time) : ""},
         changed ? ChangeCell(history, *change++) : wording::WordCell{},
         {language.ttft_s ? FormatTime(Seconds(language.ttft_s->value)) : ""},
         {language.memory_bytes ? FormatBytes(*language.memory_bytes) : ""},
         {wording::DifferencesText(history.points[i].differences)}});
  }
  return table;
}

wording::WordTable OverviewTable(
    const std::vector<model::CaseHistory>& histories) {
  wording::WordTable table{
      .header = {"case", "device", "runs", "latest", "trend", "last change"},
      .numbers = {2, 3, 5}};
  // A change to a parameter that is not in the label makes a namesake.
  std::map<std::pair<std::string, std::string>, size_t> namesakes;
  for (const model::CaseHistory& history : histories)
    ++namesakes[{history.label, history.key.device}];
  for (const model::CaseHistory& history : histories) {
    if (history.points.empty()) continue;
    std::string name = history.label;
    if (namesakes[{name, history.key.device}] > 1) {
      absl::StrAppend(
          &name, " (", history.key.case_id, ", last ",
          wording::DateText(
              history.points.back().observation.occasion->started_unix_s),
          ")");
    }
    table.rows.push_back(
        {{name},
         {history.key.device},
         {absl::StrCat(history.points.size())},
         {MedianText(history.points.back().observation)},
         {Sparkline(history)},
         history.change_points.empty()
             ? wording::WordCell{}
             : ChangeCell(history, history.change_points.back())});
  }
  return table;
}

}  // namespace boardbench::trend
