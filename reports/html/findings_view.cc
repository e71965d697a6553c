#include "reports/html/findings_view.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/text.h"
#include "reports/comparisons.h"
#include "reports/explain/explain.h"
#include "reports/explain/sentences.h"
#include "reports/html/charts.h"
#include "reports/measurement.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

constexpr size_t kMostOthers = 40;
constexpr size_t kMostCharts = 12;
constexpr size_t kMostLinesInChart = 6;
constexpr size_t kFewestSizes = 3;

View TextView(const Report& report, const Finding& finding) {
  const FindingText text = TextOf(report, finding);
  View view;
  // A line must not break inside a figure.
  view.Text("subject", text.subject)
      .Text("body", absl::StrReplaceAll(text.body, {{" = ", "\u00a0=\u00a0"},
                                                    {" ms", "\u00a0ms"},
                                                    {" µs", "\u00a0µs"},
                                                    {" ns", "\u00a0ns"}}));
  return view;
}

View HeadlineView(const Report& report, const Finding& finding) {
  View view = TextView(report, finding);
  const auto* bound = std::get_if<Bound>(&finding.figures);
  if (bound == nullptr || bound->parts.size() < 2) return view;
  std::vector<View> keys;
  for (const Part& part : bound->parts) {
    keys.emplace_back()
        .Text("colour", CauseClass(part.cause))
        .Text("cause", CauseText(part.cause))
        .Text("time", FormatTime(part.time));
  }
  view.Markup("chart", PartsChart(*bound)).List("parts", std::move(keys));
  return view;
}

// One sweep on one device, or across devices.
class Figure {
 public:
  // Adds to `captioned` the findings that it shows.
  Figure(const Report& report, const Finding& first,
         std::set<const Finding*>& captioned)
      : report_(report), first_(first), captioned_(captioned) {}

  // Gives the curve a line, if it has none yet and there is room.
  std::optional<size_t> Draw(const Curve& curve, const std::string& name) {
    const size_t line =
        std::find(curves_.begin(), curves_.end(), curve) - curves_.begin();
    if (line == kMostLinesInChart) return std::nullopt;
    if (line < curves_.size()) return line;
    curves_.push_back(curve);
    AddLine(line, Timing::kSteady);
    legend_.emplace_back().Text("name", name).Text("colour", LineClass(line));
    return line;
  }

  void DrawWithTransfers(size_t line) {
    if (HasTransfers(report_.MeasurementAt(curves_[line].begin()->second))) {
      AddLine(line, Timing::kWithTransfers);
    }
  }

  void Mark(const Finding& finding, size_t line) {
    const Crossover& crossover = std::get<Crossover>(finding.figures);
    MarkRace(crossover.steady, {.colour = line, .shaded = &finding == &first_});
    if (crossover.with_transfers && !IsAcrossDevices(report_, crossover)) {
      MarkRace(*crossover.with_transfers, {.colour = line, .dashed = true});
    }
    captioned_.insert(&finding);
    captions_.push_back(
        TextView(report_, finding).Text("colour", LineClass(line)));
  }

  View Take(const std::string& param) {
    View view;
    view.Text("title", TextOf(report_, first_).subject)
        .Flag("any_dashed", lines_.size() > curves_.size())
        .Text("param", param)
        .Markup("chart", SweepChart(lines_, marks_))
        .List("legend", std::move(legend_))
        .List("captions", std::move(captions_));
    return view;
  }

 private:
  void AddLine(size_t index, Timing timing) {
    SweepLine line{.colour = index, .dashed = timing != Timing::kSteady};
    for (const auto& [size, result] : curves_[index]) {
      line.times[size] = TimeOf(report_.results[result], timing);
    }
    lines_.push_back(std::move(line));
  }

  void MarkRace(const Race& race, SweepMark mark) {
    for (size_t i = 1; i < race.leads.size(); ++i) {
      mark.sizes = {race.leads[i - 1].to, race.leads[i].from};
      marks_.push_back(mark);
    }
  }

  const Report& report_;
  // The weightiest, which gives the title and has its brackets shaded.
  const Finding& first_;
  std::set<const Finding*>& captioned_;
  std::vector<Curve> curves_;
  std::vector<SweepLine> lines_;
  std::vector<SweepMark> marks_;
  std::vector<View> legend_;
  std::vector<View> captions_;
};

using Findings = std::vector<const Finding*>;

void DrawDevices(const Report& report, const SizeSweep& sweep,
                 const Findings& findings, Figure& figure) {
  const auto draw = [&](size_t result) {
    return figure.Draw(
        BestOf(report, CurvesOf(report, sweep, report.DeviceOf(result))),
        report.results[result].device);
  };
  draw(SubjectOf(*findings.front()));
  for (const Finding* finding : findings) {
    const Race& race = std::get<Crossover>(finding->figures).steady;
    const auto line = draw(race.points.front().comparison.baseline);
    if (!line) return;
    figure.Mark(*finding, *line);
  }
}

void DrawVariants(const Report& report, const SizeSweep& sweep,
                  const Findings& findings, Figure& figure) {
  const size_t device = report.DeviceOf(SubjectOf(*findings.front()));
  const std::vector<Curve> curves = CurvesOf(report, sweep, device);
  // One result of each, for the words that all their labels have.
  Curve all;
  for (const Curve& curve : curves) all[all.size()] = curve.begin()->second;
  for (const Curve& curve : curves) {
    const std::string name =
        DifferenceText(SharedLabel(report, curve), SharedLabel(report, all));
    const auto line = figure.Draw(curve, name);
    if (!line) return;
    figure.DrawWithTransfers(*line);
    for (const Finding* finding : findings) {
      const RacePoint& point =
          std::get<Crossover>(finding->figures).steady.points.front();
      const auto own = curve.find(point.size);
      if (own != curve.end() && own->second == point.result) {
        figure.Mark(*finding, *line);
      }
    }
  }
}

// Each chart's findings. Charts come in the order of their weightiest, but one
// that repeats a sweep on another device waits for the rest.
std::vector<Findings> ChooseCharts(const Report& report) {
  // By sweep, and by device unless it is across devices.
  std::map<std::pair<size_t, std::optional<size_t>>, Findings*> places;
  std::set<std::pair<size_t, bool>> shown;
  std::deque<Findings> firsts;
  std::deque<Findings> repeats;
  for (const Finding& finding : report.findings) {
    const auto* crossover = std::get_if<Crossover>(&finding.figures);
    if (crossover == nullptr ||
        crossover->steady.points.size() < kFewestSizes) {
      continue;
    }
    std::optional<size_t> device;
    if (!IsAcrossDevices(report, *crossover)) {
      device = report.DeviceOf(SubjectOf(finding));
    }
    Findings*& place = places[{crossover->sweep, device}];
    if (place == nullptr) {
      const bool first = shown.emplace(crossover->sweep, !device).second;
      place = &(first || finding.headline ? firsts : repeats).emplace_back();
    }
    place->push_back(&finding);
  }
  std::vector<Findings> charts(firsts.begin(), firsts.end());
  charts.insert(charts.end(), repeats.begin(), repeats.end());
  charts.resize(std::min(charts.size(), kMostCharts));
  return charts;
}

// Returns the findings that the charts show.
std::set<const Finding*> AddSweeps(const Report& report, View& page) {
  std::set<const Finding*> captioned;
  std::vector<View> headlines;
  std::vector<View> others;
  for (const Findings& findings : ChooseCharts(report)) {
    const Finding& first = *findings.front();
    const Crossover& crossover = std::get<Crossover>(first.figures);
    const SizeSweep& sweep = report.sweeps[crossover.sweep];
    Figure figure(report, first, captioned);
    if (IsAcrossDevices(report, crossover)) {
      DrawDevices(report, sweep, findings, figure);
    } else {
      DrawVariants(report, sweep, findings, figure);
    }
    (first.headline ? headlines : others).push_back(figure.Take(sweep.param));
  }
  page.List("sweeps", std::move(headlines))
      .List("more_sweeps", std::move(others));
  return captioned;
}

}  // namespace

void AddFindings(const Report& report, View& page) {
  const std::set<const Finding*> captioned = AddSweeps(report, page);
  std::vector<View> headlines;
  std::vector<View> others;
  size_t rest = 0;
  for (const Finding& finding : report.findings) {
    if (captioned.contains(&finding)) continue;
    if (finding.headline) {
      headlines.push_back(HeadlineView(report, finding));
    } else if (++rest <= kMostOthers) {
      others.push_back(TextView(report, finding));
    }
  }
  page.Text("others_title",
            others.size() == rest
                ? Count(rest, "more finding")
                : absl::StrCat("The next ", others.size(), " of ",
                               GroupedNumber(rest),
                               " more findings; results.json has them all"))
      .List("headlines", std::move(headlines))
      .List("others", std::move(others));
}

}  // namespace boardbench
