// History for a terminal.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

// One mark for each of the latest runs. The scale spans at least 10%, so that
// noise looks flat.
std::string Sparkline(const CaseHistory& history) {
  constexpr size_t kLongest = 30;
  constexpr double kLeastSpan = 0.1;
  constexpr std::array kBars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto points =
      std::span(history.points).last(std::min(kLongest, history.points.size()));
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const HistoryPoint& point : points) {
    if (!point.observation.time) continue;
    low = std::min(low, std::log(point.observation.time->value));
    high = std::max(high, std::log(point.observation.time->value));
  }
  std::string line;
  for (const HistoryPoint& point : points) {
    if (const std::optional<Estimate>& time = point.observation.time) {
      const double height =
          (std::log(time->value) - low) / std::max(high - low, kLeastSpan);
      line += kBars[std::lround(height * (kBars.size() - 1))];
    } else {
      line += "·";
    }
  }
  return line;
}

WordCell ChangeCell(const ChangePoint& change) {
  return {ChangeText(change.ratio) + (change.provisional ? "?" : ""),
          change.ratio > 1 ? TextStyle::kBad : TextStyle::kGood};
}

std::string MedianText(const Observation& seen) {
  return seen.time ? FormatTime(Seconds(seen.time->value))
                   : StatusName(seen.status);
}

std::string TableOf(const CaseHistory& history, bool colour) {
  WordTable table{.header = {"run", "started", "label", "commit", "median",
                             "95%", "change", "what differs"},
                  .numbers = {4, 5, 6}};
  auto change = history.change_points.begin();
  for (size_t i = 0; i < history.points.size(); ++i) {
    const Observation& seen = history.points[i].observation;
    const Occasion& run = *seen.occasion;
    const bool changed =
        change != history.change_points.end() && change->point == i;
    table.rows.push_back({{run.run_id},
                          {DateText(run.started_unix_s)},
                          {run.label},
                          {ShortCommit(run.git_commit, run.git_dirty)},
                          {MedianText(seen)},
                          {seen.time ? HalfWidthText(*seen.time) : ""},
                          changed ? ChangeCell(*change++) : WordCell{},
                          {DifferencesText(history.points[i].differences)}});
  }
  return TableText(table, colour);
}

}  // namespace

std::string HistoryText(const std::vector<CaseHistory>& histories,
                        bool colour) {
  std::string text;
  for (const CaseHistory& history : histories) {
    absl::StrAppend(
        &text, text.empty() ? "" : "\n",
        Styled(Printable(history.label + " on " + history.key.device),
               TextStyle::kBold, colour),
        "  ", Sparkline(history), "\n", TableOf(history, colour));
    for (const ChangePoint& change : history.change_points) {
      absl::StrAppend(&text, "Change point: ",
                      Printable(ChangePointText(history, change)), "\n");
    }
    if (history.change_points.empty()) {
      absl::StrAppend(&text, "No change point in ",
                      Count(history.points.size(), "run"), ".\n");
    }
  }
  return text;
}

std::string HistoryOverviewText(const std::vector<CaseHistory>& histories,
                                bool colour) {
  WordTable table{
      .header = {"case", "device", "runs", "latest", "trend", "last change"},
      .numbers = {2, 3, 5}};
  std::string changes;
  for (const CaseHistory& history : histories) {
    if (history.points.empty()) continue;
    table.rows.push_back({{history.label},
                          {history.key.device},
                          {absl::StrCat(history.points.size())},
                          {MedianText(history.points.back().observation)},
                          {Sparkline(history)},
                          history.change_points.empty()
                              ? WordCell{}
                              : ChangeCell(history.change_points.back())});
    for (const ChangePoint& change : history.change_points) {
      absl::StrAppend(
          &changes,
          Printable(absl::StrCat(history.label, " on ", history.key.device,
                                 ": ", ChangePointText(history, change))),
          "\n");
    }
  }
  return absl::StrCat(TableText(table, colour, EmptyColumns::kShown),
                      changes.empty() ? "" : "\nChange points\n", changes,
                      "\n`boardbench history CASE` lists a case's runs.\n");
}

}  // namespace boardbench
