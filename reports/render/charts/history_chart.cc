// A case on one device over its runs.
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench::charts {
namespace {

// Runs are numbered from 1.
double Place(size_t point) { return static_cast<double>(point + 1); }

std::string Hint(const model::HistoryPoint& point) {
  const model::Occasion& run = *point.observation.occasion;
  std::vector<std::string> parts = {
      FormatTime(Seconds(point.observation.time->value)),
      wording::DateText(run.started_unix_s), run.label,
      wording::ShortCommit(run.git_commit, run.git_dirty),
      wording::DifferencesText(point.differences)};
  std::erase(parts, "");
  return absl::StrJoin(parts, ", ");
}

std::string Day(const model::HistoryPoint& point) {
  const std::string date =
      wording::DateText(point.observation.occasion->started_unix_s);
  return date.substr(0, date.find(' '));
}

}  // namespace

Chart HistoryChart(const model::CaseHistory& history) {
  // The axis spans this much around a level, so that noise looks flat.
  constexpr double kLeastSpan = 1.1;
  Plot plot{
      .x = {.title = absl::StrCat("Runs, from ", Day(history.points.front()),
                                  " to ", Day(history.points.back())),
            .scale = Scale::kLinear,
            .reach = {0.5, Place(history.points.size()) - 0.5}},
      .panel_height = 130};
  PlotPanel panel{{.title = "Time of one operation", .label = TimeLabel}};
  for (const model::Level& level : history.levels) {
    panel.y.reach.insert(panel.y.reach.end(), {level.median_s / kLeastSpan,
                                               level.median_s * kLeastSpan});
    panel.series.push_back(
        {.name = "level",
         .style = 5,
         .markers = false,
         .points = {{{Place(level.first) - 0.4}, {level.median_s}},
                    {{Place(level.last) + 0.4}, {level.median_s}}}});
  }
  PlotSeries runs{.name = "median", .line = false};
  for (size_t i = 0; i < history.points.size(); ++i) {
    const model::HistoryPoint& point = history.points[i];
    if (i == 0 || (i + 1) % (history.points.size() > 15 ? 5 : 1) == 0)
      plot.x.ticks.push_back(Place(i));
    if (point.observation.time) {
      runs.points.push_back(
          {.x = {Place(i)}, .y = *point.observation.time, .hint = Hint(point)});
    } else {
      plot.spans.push_back({.x = {Place(i) - 0.4, Place(i) + 0.4},
                            .name = "no result",
                            .colour = "plain",
                            .shaded = true});
    }
  }
  panel.series.push_back(std::move(runs));
  plot.panels = {std::move(panel)};
  Chart chart{.kind = "history",
              .title = absl::StrCat(history.label, " on ", history.key.device)};
  for (const model::ChangePoint& change : history.change_points) {
    plot.spans.push_back(
        {.x = {Place(change.point) - 0.65, Place(change.point) - 0.35},
         .name = "change point",
         .colour = "hot",
         .shaded = true,
         .label = wording::ChangeText(change.ratio)});
    chart.captions.push_back(
        {wording::ChangePointText(history, change), "hot"});
  }
  if (chart.captions.empty())
    chart.note = absl::StrCat("No change point in ",
                              Count(history.points.size(), "run"), ".");
  return Draw(plot, std::move(chart));
}

}  // namespace boardbench::charts
