// Time against size, with the crossovers marked.
#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"
#include "reports/render/charts/selection.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::charts {
namespace {

// One sweep on one device, or without a device, across devices.
struct Subject {
  size_t sweep = 0;
  std::optional<size_t> device;
  // The weightiest first, which has its brackets shaded.
  std::vector<const model::Finding*> findings;
};

class Figure {
 public:
  Figure(const model::Report& report, const Subject& subject)
      : report_(report), subject_(subject) {}

  // Draws the best of these curves, unless it is there or there is no room.
  std::optional<size_t> Add(const std::vector<explain::Curve>& team,
                            const std::string& name) {
    const explain::Curve curve = explain::BestOf(report_, team);
    const size_t line =
        std::find(curves_.begin(), curves_.end(), curve) - curves_.begin();
    if (line == kSeriesStyles) {
      LeaveOut(name);
      return std::nullopt;
    }
    if (line < curves_.size()) return line;
    curves_.push_back(curve);
    AddLine(curve, model::Timing::kSteady, {.name = name, .style = line});
    if (std::any_of(curve.begin(), curve.end(), [&](const auto& point) {
          return measure::HasTransfers(report_.MeasurementAt(point.second));
        })) {
      // Once copies count, another variant may be the best.
      AddLine(explain::BestOf(report_, team, model::Timing::kWithTransfers),
              model::Timing::kWithTransfers,
              {.name = name + " with copies",
               .style = line,
               .dashed = true,
               .markers = false});
    }
    return line;
  }

  void LeaveOut(const std::string& name) { left_out_.insert(name); }

  void Mark(const model::Finding& finding, size_t line) {
    const model::Crossover& crossover =
        std::get<model::Crossover>(finding.figures);
    MarkRace(crossover.steady, {.name = "crossover",
                                .colour = SeriesClass(line),
                                .shaded = &finding == subject_.findings.front(),
                                .bracket = true});
    if (crossover.with_transfers) {
      MarkRace(*crossover.with_transfers, {.name = "crossover with copies",
                                           .colour = SeriesClass(line),
                                           .bracket = true,
                                           .dashed = true});
    }
    made_.findings.push_back(&finding);
    made_.chart.captions.push_back(
        {wording::TextOf(report_, finding).body, SeriesClass(line)});
  }

  SweepChart Take() {
    const std::string& param = report_.sweeps[subject_.sweep].param;
    made_.chart.kind = "sweep";
    made_.chart.title =
        subject_.findings.empty()
            ? absl::StrCat(report_.devices[*subject_.device].name, ", ",
                           wording::SharedLabel(report_, curves_.front()),
                           " by ", param)
            : wording::TextOf(report_, *subject_.findings.front()).subject;
    made_.chart.note = "Both axes are logarithmic; lower is faster.";

    if (!left_out_.empty())
      absl::StrAppend(&made_.chart.note, " There is no room for ",
                      left_out_.size(), " more.");
    plot_.x = {.title = param, .ticks = {sizes_.begin(), sizes_.end()}};
    plot_.panels = {{{.title = "Time of one operation", .label = TimeLabel},
                     std::move(lines_)}};
    made_.chart = Draw(plot_, std::move(made_.chart));
    return std::move(made_);
  }

 private:
  void AddLine(const explain::Curve& curve, model::Timing timing,
               PlotSeries line) {
    for (const auto& [size, result] : curve) {
      line.points.push_back(
          {{size}, compare::TimeOf(report_.results[result], timing)});
      sizes_.insert(size);
    }
    lines_.push_back(std::move(line));
  }

  void MarkRace(const model::Race& race, PlotSpan span) {
    for (size_t i = 1; i < race.leads.size(); ++i) {
      span.x = {race.leads[i - 1].to, race.leads[i].from};
      plot_.spans.push_back(span);
    }
  }

  const model::Report& report_;
  const Subject& subject_;
  std::vector<explain::Curve> curves_;
  std::vector<PlotSeries> lines_;
  std::set<double> sizes_;
  std::set<std::string> left_out_;
  Plot plot_;
  SweepChart made_;
};

void AddDevices(const model::Report& report, const Subject& subject,
                Figure& figure) {
  const auto add = [&](size_t result) {
    return figure.Add(explain::CurvesOf(report, report.sweeps[subject.sweep],
                                        report.DeviceOf(result)),
                      report.results[result].device);
  };
  add(explain::SubjectOf(*subject.findings.front()));
  const auto rival_of = [](const model::Finding* finding) {
    return std::get<model::Crossover>(finding->figures)
        .steady.points.front()
        .comparison.baseline;
  };
  const auto model_of = [&](size_t result) {
    return compare::BoardModelOf(report.devices[report.DeviceOf(result)]);
  };
  // Where not all fit, boards of one model would hide each other and the rest.
  const bool one_of_each = subject.findings.size() >= kSeriesStyles;
  std::set<std::string> models;
  for (const model::Finding* finding : subject.findings) {
    const size_t rival = rival_of(finding);
    if (one_of_each && !model_of(rival).empty() &&
        !models.insert(model_of(rival)).second) {
      figure.LeaveOut(report.results[rival].device);
    } else if (const auto line = add(rival)) {
      figure.Mark(*finding, *line);
    }
  }
}

void AddVariants(const model::Report& report, const Subject& subject,
                 Figure& figure) {
  const std::vector<explain::Curve> curves =
      explain::CurvesOf(report, report.sweeps[subject.sweep], *subject.device);
  // One result of each, for the words that all their labels have.
  explain::Curve all;
  for (const explain::Curve& curve : curves)
    all[all.size()] = curve.begin()->second;
  for (const explain::Curve& curve : curves) {
    const auto line = figure.Add(
        {curve}, wording::DifferenceText(wording::SharedLabel(report, curve),
                                         wording::SharedLabel(report, all)));
    if (!line) continue;
    for (const model::Finding* finding : subject.findings) {
      const model::RacePoint& point =
          std::get<model::Crossover>(finding->figures).steady.points.front();
      const auto own = curve.find(point.size);
      if (own != curve.end() && own->second == point.result)
        figure.Mark(*finding, *line);
    }
  }
}

// A line for each device and form. The axes are linear, since a depth may be 0.
std::optional<Chart> TokenChart(const model::Report& report,
                                const model::SizeSweep& sweep) {
  std::vector<explain::Curve> curves;
  std::vector<size_t> devices = DevicesByScore(report);
  // A few keep the colours that they have in other charts.
  if (devices.size() <= kSeriesStyles) std::ranges::sort(devices);
  for (const size_t device : devices)
    std::ranges::move(explain::CurvesOf(report, sweep, device),
                      std::back_inserter(curves));
  if (curves.empty()) return std::nullopt;
  const size_t left_out =
      curves.size() - std::min(curves.size(), kSeriesStyles);
  curves.resize(curves.size() - left_out);

  const std::vector<language::Lineup> lineups = language::LineupsOf(report);
  const auto lineup_of = [&](size_t result) -> const language::Lineup& {
    return *std::ranges::find_if(lineups, [&](const language::Lineup& lineup) {
      return lineup.forms.contains(report.results[result].case_index);
    });
  };
  PlotPanel rates{
      {.title = "Tokens a second", .scale = Scale::kLinear, .reach = {0}}};
  PlotPanel waits{{.title = "Time to the first token", .label = TimeLabel}};
  std::set<double> sizes;
  for (const explain::Curve& curve : curves) {
    const size_t first = curve.begin()->second;
    const PlotSeries line{
        .name = language::NameIn(report, lineup_of(first), first),
        .style = rates.series.size()};
    rates.series.push_back(line);
    waits.series.push_back(line);
    for (const auto& [size, result] : curve) {
      const model::LanguageFigures& figures =
          *report.MeasurementAt(result).language;
      sizes.insert(size);
      rates.series.back().points.push_back({{size}, figures.decode_per_s});
      if (figures.ttft_s)
        waits.series.back().points.push_back({{size}, *figures.ttft_s});
    }
  }
  return Draw(Plot{.x = {.title = sweep.param,
                         .scale = Scale::kLinear,
                         .ticks = {sizes.begin(), sizes.end()}},
                   .panels = {std::move(rates), std::move(waits)},
                   .panel_height = 145},
              {.kind = "sweep",
               .title = absl::StrCat(lineup_of(curves[0].begin()->second).name,
                                     " by ", sweep.param),
               .note = absl::StrCat("The times are on a logarithmic axis.",
                                    left_out > 0
                                        ? absl::StrCat(" There is no room for ",
                                                       left_out, " more.")
                                        : "")});
}

std::vector<Subject> ChooseSubjects(const model::Report& report) {
  std::map<std::pair<size_t, std::optional<size_t>>, Subject*> places;
  std::set<std::pair<size_t, bool>> shown;
  std::deque<Subject> firsts;
  std::deque<Subject> repeats;
  for (const model::Finding& finding : report.findings) {
    const auto* crossover = std::get_if<model::Crossover>(&finding.figures);
    if (crossover == nullptr) continue;
    std::optional<size_t> device;
    if (!explain::IsAcrossDevices(report, *crossover))
      device = report.DeviceOf(explain::SubjectOf(finding));
    Subject*& place = places[{crossover->sweep, device}];
    if (place == nullptr) {
      const bool first = shown.emplace(crossover->sweep, !device).second;
      place = &(first || finding.headline ? firsts : repeats)
                   .emplace_back(Subject{crossover->sweep, device});
    }
    place->findings.push_back(&finding);
  }
  // A sweep in which nothing races has a curve all the same.
  for (size_t i = 0; i < report.sweeps.size(); ++i) {
    if (shown.contains({i, false}) || shown.contains({i, true}) ||
        explain::IsOfLanguageModel(report, report.sweeps[i]))
      continue;
    for (size_t device = 0; device < report.devices.size(); ++device) {
      if (!explain::CurvesOf(report, report.sweeps[i], device).empty())
        firsts.push_back({i, device});
    }
  }
  std::vector<Subject> subjects(firsts.begin(), firsts.end());
  subjects.insert(subjects.end(), repeats.begin(), repeats.end());
  return subjects;
}

}  // namespace

std::vector<SweepChart> SweepCharts(const model::Report& report, size_t most) {
  std::vector<SweepChart> charts;
  for (const model::SizeSweep& sweep : report.sweeps) {
    if (charts.size() == most || !explain::IsOfLanguageModel(report, sweep))
      continue;
    if (auto chart = TokenChart(report, sweep))
      charts.push_back({*std::move(chart)});
  }
  for (const Subject& subject : ChooseSubjects(report)) {
    if (charts.size() == most) break;
    Figure figure(report, subject);
    (subject.device ? AddVariants : AddDevices)(report, subject, figure);
    charts.push_back(figure.Take());
  }
  return charts;
}

}  // namespace boardbench::charts
