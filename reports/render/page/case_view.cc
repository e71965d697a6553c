#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/result_tables.h"
#include "reports/render/page/sections.h"
#include "reports/wording/board_text.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

using absl::StrCat;
using Results = std::span<const size_t>;

constexpr size_t kMostCasesUnfolded = 4;
constexpr size_t kMostMetrics = 20;

HtmlCell PlaceCell(const model::Report& report, size_t index) {
  const model::Result& result = report.results[index];
  if (result.status != v1::CASE_OK) return StatusCell(result);
  if (result.against_fastest) return RatioCell(*result.against_fastest);
  if (!compare::IsRanked(report, index))
    return {"not ranked", {wording::WhyUnrankedText(*result.measurement)}};
  const model::Outcome outcome =
      compare::OutcomeOf(report, report.cases[result.case_index]);
  return {.text = wording::FirstPlaceText(outcome),
          .style = outcome == model::Outcome::kWon ? "best" : ""};
}

HtmlCell VariantCell(const model::Report& report, size_t index) {
  const auto& comparison = report.results[index].against_group;
  if (!comparison) return {};
  HtmlCell cell = RatioCell(*comparison);
  cell.notes.push_back(
      "against " +
      wording::DifferenceText(report.CaseAt(comparison->baseline).label(),
                              report.CaseAt(index).label()));
  return cell;
}

std::string TimesTable(const model::Report& report, Results results) {
  const charts::Strips strips = charts::IntervalStrips(report, results);
  HtmlTable table(
      "stacks aligned",
      {{"Device"},
       NumberHeading("Median"),
       StripHeading("", strips),
       {.text = "Rounds", .style = "n count"},
       NumberHeading("Rate"),
       {report.devices.size() > 1 ? "Against the fastest" : "Status"},
       {"Against its variant"}});
  for (size_t i = 0; i < results.size(); ++i) {
    const model::Result& result = report.results[results[i]];
    const auto& measured = result.measurement;
    HtmlCell median = measured ? MedianCell(measured->time) : HtmlCell{};
    if (measured && measured->cpu)
      median.notes.push_back("CPU time " + FormatTime(*measured->cpu));
    table.Add({DeviceCell(report, report.DeviceOf(results[i])),
               median,
               StripCell(strips.rows[i]),
               {result.rounds.empty() ? "" : StrCat(result.rounds.size())},
               {measured ? wording::RatesText(*measured) : ""},
               PlaceCell(report, results[i]),
               VariantCell(report, results[i])});
  }
  return table.Html();
}

std::string RanWith(const model::Measurement& measured) {
  std::vector<std::string> items;
  for (const auto& [name, value] : measured.details)
    items.push_back(StrCat(name, "=", value));
  if (measured.batch > 1 && !measured.language)
    items.push_back(StrCat("batch=", measured.batch));
  return absl::StrJoin(items, " ");
}

std::string SamplesTable(const model::Report& report, Results results) {
  const charts::Strips strips = charts::DistributionStrips(report, results);
  HtmlTable table("stacks aligned", {{"Device"},
                                     NumberHeading("Percentiles"),
                                     StripHeading("Samples", strips),
                                     {.text = "Ran with", .style = "wide"}});
  for (size_t i = 0; i < results.size(); ++i) {
    const model::Result& result = report.results[results[i]];
    HtmlCell percentiles;
    for (const model::Percentile& percentile : result.measurement->percentiles)
      percentiles.notes.push_back(
          StrCat("p", percentile.percent, " ", FormatTime(percentile.time)));
    table.Add({DeviceCell(report, report.DeviceOf(results[i])),
               percentiles,
               StripCell(strips.rows[i]),
               {.notes = {RanWith(*result.measurement),
                          Joined(wording::BoardStateTexts(result))}}});
  }
  return table.Html();
}

void AddColdStarts(const model::Report& report, Results results, View& view) {
  const charts::Strips strips = charts::ColdStartStrips(report, results);
  HtmlTable table("stacks aligned", {{"Device"},
                                     NumberHeading("Cold start"),
                                     StripHeading("Phases", strips),
                                     NumberHeading("Making inputs"),
                                     NumberHeading("Peak memory")});
  for (size_t i = 0; i < results.size(); ++i) {
    const model::Measurement& measured = report.MeasurementAt(results[i]);
    charts::Strips keys;
    for (const model::Phase& phase : measured.phases) {
      std::string& key = keys.legend[charts::PhaseClass(phase)];
      absl::StrAppend(&key, key.empty() ? "" : ", ", phase.name, " ",
                      FormatTime(phase.time));
    }
    HtmlCell phases = StripCell(strips.rows[i]);
    phases.markup += KeysHtml(keys);
    table.Add({DeviceCell(report, report.DeviceOf(results[i])),
               DurationCell(measured.cold), phases,
               DurationCell(measured.inputs), MemoryCell(measured)});
  }
  view.Markup("colds", table.Html());
}

std::string MetricsTable(const model::Report& report, Results results) {
  HtmlTable table("stacks aligned",
                  {{"Device"}, {.text = "Metrics", .style = "wide"}});
  for (const size_t index : results) {
    const auto texts =
        wording::MetricTexts(report.MeasurementAt(index), kMostMetrics);
    if (!texts.empty())
      table.Add({DeviceCell(report, report.DeviceOf(index)), {Joined(texts)}});
  }
  return table.Html();
}

View VerdictView(model::FairnessKind kind, const std::string& sides,
                 const std::string& differences) {
  View view;
  view.Text("kind", wording::FairnessName(kind))
      .Text("verdict", wording::FairnessTitle(kind))
      .Text("text",
            differences.empty() ? sides : StrCat(sides, ": ", differences));
  return view;
}

// Each ok result against the fastest, of which those with one verdict share a
// line; then the fastest against its variant.
std::vector<View> Verdicts(const model::Report& report, size_t case_index,
                           Results results) {
  constexpr size_t kMostLines = 6;
  constexpr size_t kMostNamed = 4;
  const std::vector<size_t>& ranking = report.cases[case_index].ranking;
  if (ranking.empty()) return {};
  std::map<std::pair<model::FairnessKind, std::string>,
           std::vector<std::string>, std::greater<>>
      devices;
  for (const size_t index : results) {
    if (index == ranking.front() || report.results[index].status != v1::CASE_OK)
      continue;
    const model::Fairness fairness =
        compare::JudgeFairness(report, index, ranking.front());
    devices[{fairness.kind, wording::DifferencesText(fairness)}].push_back(
        report.results[index].device);
  }
  const model::Result& fastest = report.results[ranking.front()];
  std::vector<View> lines;
  for (const auto& [verdict, names] : devices) {
    if (lines.size() == kMostLines) break;
    lines.push_back(VerdictView(verdict.first,
                                StrCat(wording::ListText(names, kMostNamed),
                                       " against ", fastest.device),
                                verdict.second));
  }
  if (const auto& variant = fastest.against_group) {
    const model::Fairness fairness =
        compare::JudgeFairness(report, ranking.front(), variant->baseline);
    lines.push_back(VerdictView(
        fairness.kind,
        "this case against " + report.CaseAt(variant->baseline).label(),
        wording::DifferencesText(fairness)));
  }
  return lines;
}

std::string Description(const v1::Case& spec) {
  std::set<std::string> params;
  for (const auto& [name, value] : spec.params().fields())
    params.insert(StrCat(name, "=", ParamText(value)));
  return Joined({StrCat(spec.workload(), " on ", spec.backend()),
                 absl::StrJoin(params, " ")});
}

// For the folded card.
std::string Gist(const model::Report& report, size_t case_index) {
  const model::ReportedCase& reported = report.cases[case_index];
  if (reported.ranking.empty()) return "no result to rank";
  const model::Result& first = report.results[reported.ranking.front()];
  std::string time = wording::PaceText(*first.measurement);
  if (report.devices.size() == 1) return time;
  const std::string place =
      wording::FirstPlaceText(compare::OutcomeOf(report, reported));
  return StrCat(place.empty() ? "only result" : place, ": ", first.device, ", ",
                time);
}

void AddTimelines(const model::Report& report,
                  const std::vector<size_t>& results, View& view) {
  std::vector<View> figures;
  for (const size_t index : results) {
    if (const auto chart = charts::TimelineChart(report, index))
      figures.push_back(FigureView(*chart));
  }
  view.List("timelines", std::move(figures));
}

}  // namespace

View CaseView(const model::Report& report, const charts::Selection& selection,
              size_t case_index) {
  const v1::Case& spec = report.cases[case_index].spec;
  const std::vector<size_t> all = compare::RankedThenRest(report, case_index);
  const std::vector<size_t> shown = selection.Shown(all);
  std::vector<size_t> measured = shown;
  std::erase_if(measured, [&](size_t index) {
    return !report.results[index].measurement;
  });

  View view;
  view.Text("anchor", CaseAnchor(case_index))
      .Text("label", spec.label())
      .Text("gist", Gist(report, case_index))
      .Text("description", Description(spec))
      .Flag("open", report.cases.size() <= kMostCasesUnfolded)
      .Flag("throttled",
            std::any_of(all.begin(), all.end(),
                        [&](size_t index) {
                          return measure::WasThrottled(report.results[index]);
                        }))
      .List("verdicts", Verdicts(report, case_index, all))
      .Markup("times", TimesTable(report, shown))
      .Markup("inference", InferenceTable(report, measured, RowNames::kDevice))
      .Markup("samples", SamplesTable(report, selection.InDepth(measured)))
      .Markup("costs", CostTable(report, measured, RowNames::kDevice))
      .Markup("metrics", MetricsTable(report, measured));
  AddColdStarts(report, measured, view);
  AddTimelines(report, selection.Timelines(measured), view);
  if (shown.size() < all.size())
    view.Text("part", StrCat(shown.size(), " of ", all.size()));
  if (selection.NeedsOverview(case_index))
    view.List("overview", {FigureView(charts::FleetChart(report, case_index))});
  return view;
}

}  // namespace boardbench::page
