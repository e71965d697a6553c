#include "reports/html/findings_view.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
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
  view.Text("subject", text.subject).Text("body", text.body);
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
      : report_(report),
        title_(TextOf(report, first).subject),
        captioned_(captioned) {}

  // Gives the curve a line, if it has none yet and there is room.
  std::optional<size_t> Draw(const Curve& curve, const std::string& name) {
    const size_t line =
        std::find(curves_.begin(), curves_.end(), curve) - curves_.begin();
    if (line == kMostLinesInChart) return std::nullopt;
    if (line < curves_.size()) return line;
    curves_.push_back(curve);
    AddLine(curve, line, Timing::kSteady, name);
    return line;
  }

  void DrawWithTransfers(size_t line, const std::string& name) {
    if (HasTransfers(report_.MeasurementAt(curves_[line].begin()->second))) {
      AddLine(curves_[line], line, Timing::kWithTransfers,
              name + " with upload and download");
    }
  }

  void Mark(const Finding& finding, size_t line) {
    const Crossover& crossover = std::get<Crossover>(finding.figures);
    MarkRace(crossover.steady, line, /*dashed=*/false);
    if (crossover.with_transfers && !IsAcrossDevices(report_, crossover)) {
      MarkRace(*crossover.with_transfers, line, /*dashed=*/true);
    }
    captioned_.insert(&finding);
    captions_.push_back(
        TextView(report_, finding).Text("colour", LineClass(line)));
  }

  View Take(const std::string& param) {
    View view;
    view.Text("title", title_)
        .Text("param", param)
        .Markup("chart", SweepChart(lines_, marks_))
        .List("legend", std::move(legend_))
        .List("captions", std::move(captions_));
    return view;
  }

 private:
  void AddLine(const Curve& curve, size_t colour, Timing timing,
               const std::string& name) {
    SweepLine line{.colour = colour, .dashed = timing != Timing::kSteady};
    for (const auto& [size, result] : curve) {
      line.times[size] = TimeOf(report_.results[result], timing);
    }
    legend_.emplace_back()
        .Text("name", name)
        .Text("colour", LineClass(colour))
        .Flag("dashed", line.dashed);
    lines_.push_back(std::move(line));
  }

  void MarkRace(const Race& race, size_t line, bool dashed) {
    for (size_t i = 1; i < race.leads.size(); ++i) {
      marks_.push_back(
          {line, dashed, {race.leads[i - 1].to, race.leads[i].from}});
    }
  }

  const Report& report_;
  const std::string title_;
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
    figure.DrawWithTransfers(*line, name);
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

// Charts come in the order of their weightiest findings.
std::vector<View> SweepViews(const Report& report,
                             std::set<const Finding*>& captioned) {
  // By sweep, and by device unless it is across devices.
  std::map<std::pair<size_t, std::optional<size_t>>, size_t> places;
  std::vector<Findings> charts;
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
    const size_t place =
        places.try_emplace({crossover->sweep, device}, places.size())
            .first->second;
    if (place >= kMostCharts) continue;
    charts.resize(std::max(charts.size(), place + 1));
    charts[place].push_back(&finding);
  }
  std::vector<View> views;
  for (const Findings& findings : charts) {
    const Crossover& first = std::get<Crossover>(findings.front()->figures);
    const SizeSweep& sweep = report.sweeps[first.sweep];
    Figure figure(report, *findings.front(), captioned);
    (IsAcrossDevices(report, first) ? DrawDevices : DrawVariants)(
        report, sweep, findings, figure);
    views.push_back(figure.Take(sweep.param));
  }
  return views;
}

}  // namespace

void AddFindings(const Report& report, View& page) {
  std::set<const Finding*> captioned;
  page.List("sweeps", SweepViews(report, captioned));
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
