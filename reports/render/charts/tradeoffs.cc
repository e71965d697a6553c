// What speed costs in accuracy and in energy.
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/crossover.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"
#include "reports/wording/board_text.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::charts {
namespace {

using Results = std::vector<size_t>;

// The words that all their labels have, or failing that, the first one's name.
std::string CommonLabel(const model::Report& report, const Results& results) {
  explain::Curve all;
  for (const size_t index : results) all[all.size()] = index;
  const std::string shared = wording::SharedLabel(report, all);
  return shared.empty() ? report.CaseAt(results.front()).name() : shared;
}

// Devices have a series each and their points are named by case, unless there
// are too many devices or only one case.
template <typename Figure>
std::vector<PlotSeries> Scatter(const model::Report& report,
                                const Results& results, Figure figure) {
  constexpr size_t kMostHinted = 60;
  std::set<size_t> devices;
  std::set<size_t> cases;
  for (const size_t index : results) {
    devices.insert(report.DeviceOf(index));
    cases.insert(report.results[index].case_index);
  }
  const bool by_device = devices.size() <= kSeriesStyles && cases.size() > 1;
  const std::string common =
      cases.size() > 1 ? CommonLabel(report, results) : "";
  std::map<size_t, std::string> forms;
  for (language::Lineup& lineup : language::LineupsOf(report))
    forms.merge(lineup.forms);
  std::map<size_t, PlotSeries> by_key;
  for (const size_t index : results) {
    const model::Result& result = report.results[index];
    const std::string& label = report.CaseOf(result).label();
    const std::string variant = forms.contains(result.case_index)
                                    ? forms.at(result.case_index)
                                    : wording::DifferenceText(label, common);
    const auto& tokens = result.measurement->language;
    const bool by_case =
        !by_device && cases.size() > 1 && cases.size() <= kSeriesStyles;
    PlotSeries& series = by_key[by_device ? report.DeviceOf(index)
                                : by_case ? result.case_index
                                          : 0];
    series.name = by_device ? result.device : by_case ? variant : "";
    series.points.push_back(
        {tokens ? tokens->decode_per_s : result.measurement->time,
         figure(*result.measurement), by_device ? variant : result.device});
    if (results.size() <= kMostHinted)
      series.points.back().hint = absl::StrCat(result.device, ", ", label);
  }
  std::vector<PlotSeries> all;
  for (auto& [key, series] : by_key) {
    series.style = all.size();
    series.line = false;
    all.push_back(std::move(series));
  }
  return all;
}

Plot AgainstTime(PlotAxis y, std::vector<PlotSeries> series) {
  return {.x = {.title = "Time of one operation", .label = TimeLabel},
          .panels = {{std::move(y), std::move(series)}}};
}

Plot AgainstRate(PlotAxis y, std::vector<PlotSeries> series) {
  return {.x = {.title = "Tokens a second"},
          .panels = {{std::move(y), std::move(series)}}};
}

PlotAxis ShareAxis(std::string title) {
  return {.title = std::move(title),
          .scale = Scale::kLinear,
          .label = [](double share) {
            return share > 1.0001 ? "" : wording::ShareText(share);
          }};
}

std::string JoulesLabel(double joules) {
  return wording::InJoules(TimeLabel(joules));
}

// Sets of results that may be compared: a task's rankings, then each group of
// variants or lone case that is in no task.
std::vector<Results> ComparableSets(const model::Report& report) {
  std::vector<Results> sets;
  std::set<size_t> in_tasks;
  for (const model::ReportedTask& task : report.tasks) {
    in_tasks.insert(task.cases.begin(), task.cases.end());
    for (const model::TaskRanking& ranking : task.rankings) {
      sets.push_back({ranking.fastest});
      for (const model::JudgedPair& pair : ranking.rest)
        sets.back().push_back(pair.result);
    }
  }
  std::map<std::string, size_t> by_group;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (in_tasks.contains(i)) continue;
    const model::ReportedCase& reported = report.cases[i];
    const std::string& group = reported.spec.group();
    const size_t place =
        group.empty() ? sets.size()
                      : by_group.emplace(group, sets.size()).first->second;
    if (place == sets.size()) sets.emplace_back();
    sets[place].insert(sets[place].end(), reported.ranking.begin(),
                       reported.ranking.end());
  }
  return sets;
}

}  // namespace

std::vector<Chart> AccuracyCharts(const model::Report& report) {
  std::map<std::string, Results> by_inputs;
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (report.CaseAt(i).has_task() &&
        compare::IsComparable(report.results[i]) &&
        !report.MeasurementAt(i).scores.empty()) {
      const v1::Case& spec = report.CaseAt(i);
      const std::string& digest = spec.task().source_digest();
      by_inputs[absl::StrCat(digest.empty() ? spec.name() : digest, " ",
                             spec.task().batch(), " ",
                             report.MeasurementAt(i).scores.front().name)]
          .push_back(i);
    }
  }
  std::vector<Chart> charts;
  for (const auto& [inputs, results] : by_inputs) {
    if (results.size() < 2) continue;
    std::set<std::string> names;
    bool partial = false;
    for (const size_t index : results) {
      partial |= report.MeasurementAt(index)
                     .known_caveats.partial_accuracy.has_value();
      const v1::Case& spec = report.CaseAt(index);
      const std::string& shape = spec.task().input_shape();
      names.insert(by_inputs.size() > 1 && !shape.empty()
                       ? absl::StrCat(spec.name(), " ", shape)
                       : spec.name());
    }
    const model::ModelScore& score =
        report.MeasurementAt(results.front()).scores.front();
    std::string title = score.title;
    if (!title.starts_with("mAP")) title[0] = absl::ascii_toupper(title[0]);
    charts.push_back(
        Draw(AgainstTime(ShareAxis(title),
                         Scatter(report, results,
                                 [](const model::Measurement& measured) {
                                   return stats::Estimate{
                                       measured.scores.front().value};
                                 })),
             {.kind = "accuracy",
              .title = wording::ListText({names.begin(), names.end()}, 3) +
                       ", speed against " + score.title,
              .note = absl::StrCat(
                  partial ? "Some were scored on only part of the inputs."
                  : score.of_reference
                      ? "All on the same inputs, each against its reference."
                      : "All on the same labelled inputs.",
                  " Up and to the left is better.")}));
  }
  return charts;
}

std::vector<Chart> QualityCharts(const model::Report& report) {
  std::vector<Chart> charts;
  for (language::Lineup& lineup : language::LineupsOf(report)) {
    Results& results = lineup.front;
    std::erase_if(results, [&](size_t index) {
      return !report.MeasurementAt(index).language->against_widest;
    });
    if (results.size() < 2) continue;
    const size_t widest =
        report.MeasurementAt(results[0]).language->against_widest->widest;
    charts.push_back(Draw(
        AgainstRate(
            ShareAxis("Overlap with " + language::FileNameOf(report, widest)),
            Scatter(report, results,
                    [](const model::Measurement& measured) {
                      const auto& agreement =
                          measured.language->against_widest->agreement;
                      return stats::Estimate{agreement ? *agreement->overlap
                                                       : 1};
                    })),
        {.kind = "quality",
         .title = lineup.name + ", speed against quality",
         .note = "The probability that its guesses at the next token share "
                 "with the widest file's. Up and to the right is better."}));
  }
  return charts;
}

std::vector<Chart> EnergyCharts(const model::Report& report, size_t most) {
  std::vector<Chart> charts;
  for (const Results& set : ComparableSets(report)) {
    std::map<std::string, Results> by_scope;
    for (const size_t index : set) {
      if (const auto& energy = report.MeasurementAt(index).board.energy)
        by_scope[energy->source.scope()].push_back(index);
    }
    for (const auto& [scope, results] : by_scope) {
      if (results.size() < 2 || charts.size() == most) continue;
      const bool tokens = report.MeasurementAt(results[0]).language.has_value();
      charts.push_back(Draw(
          (tokens ? AgainstRate : AgainstTime)(
              {.title =
                   tokens ? "Energy of one token" : "Energy of one operation",
               .label = JoulesLabel},
              Scatter(report, results,
                      [](const model::Measurement& measured) {
                        return measured.board.energy->joules;
                      })),
          {.kind = "energy",
           .title =
               (tokens
                    ? absl::StrCat(
                          report.CaseAt(results[0]).task().name(), " (",
                          report.CaseAt(results[0]).task().input_shape(), ")")
                    : CommonLabel(report, results)) +
               ", speed against energy",
           .note =
               absl::StrCat("Power is that of the ", wording::ScopeWords(scope),
                            ". Down and to the ", tokens ? "right" : "left",
                            " is better.")}));
    }
  }
  return charts;
}

}  // namespace boardbench::charts
