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

namespace boardbench {
namespace {

using absl::StrCat;
using Results = std::span<const size_t>;

constexpr size_t kMostCasesUnfolded = 4;
constexpr size_t kMostMetrics = 20;

HtmlCell PlaceCell(const Report& report, size_t index) {
  const Result& result = report.results[index];
  if (result.status != v1::CASE_OK) return StatusCell(result);
  if (result.against_fastest) return RatioCell(*result.against_fastest);
  if (!IsRanked(report, index)) return {"not ranked", {"other inputs"}};
  const Outcome outcome = OutcomeOf(report, report.cases[result.case_index]);
  return {.text = FirstPlaceText(outcome),
          .style = outcome == Outcome::kWon ? "best" : ""};
}

HtmlCell VariantCell(const Report& report, size_t index) {
  const auto& comparison = report.results[index].against_group;
  if (!comparison) return {};
  HtmlCell cell = RatioCell(*comparison);
  cell.notes.push_back(
      "against " + DifferenceText(report.CaseAt(comparison->baseline).label(),
                                  report.CaseAt(index).label()));
  return cell;
}

std::string TimesTable(const Report& report, Results results) {
  const Strips strips = IntervalStrips(report, results);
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
    const Result& result = report.results[results[i]];
    const auto& measured = result.measurement;
    table.Add({DeviceCell(report, report.DeviceOf(results[i])),
               measured ? MedianCell(measured->time) : HtmlCell{},
               StripCell(strips.rows[i]),
               {result.rounds.empty() ? "" : StrCat(result.rounds.size())},
               {measured ? RatesText(*measured) : ""},
               PlaceCell(report, results[i]),
               VariantCell(report, results[i])});
  }
  return table.Html();
}

std::string RanWith(const Measurement& measured) {
  std::vector<std::string> items;
  for (const auto& [name, value] : measured.details)
    items.push_back(StrCat(name, "=", value));
  if (measured.batch > 1) items.push_back(StrCat("batch=", measured.batch));
  return absl::StrJoin(items, " ");
}

std::string SamplesTable(const Report& report, Results results) {
  const Strips strips = DistributionStrips(report, results);
  HtmlTable table("stacks aligned", {{"Device"},
                                     NumberHeading("Percentiles"),
                                     StripHeading("Samples", strips),
                                     {.text = "Ran with", .style = "wide"}});
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = report.results[results[i]];
    HtmlCell percentiles;
    for (const Percentile& percentile : result.measurement->percentiles)
      percentiles.notes.push_back(
          StrCat("p", percentile.percent, " ", FormatTime(percentile.time)));
    table.Add({DeviceCell(report, report.DeviceOf(results[i])),
               percentiles,
               StripCell(strips.rows[i]),
               {.notes = {RanWith(*result.measurement),
                          Joined(BoardStateTexts(result))}}});
  }
  return table.Html();
}

void AddColdStarts(const Report& report, Results results, View& view) {
  const Strips strips = ColdStartStrips(report, results);
  HtmlTable table("stacks aligned", {{"Device"},
                                     NumberHeading("Cold start"),
                                     StripHeading("Phases", strips),
                                     NumberHeading("Making inputs"),
                                     NumberHeading("Peak memory")});
  for (size_t i = 0; i < results.size(); ++i) {
    const Measurement& measured = report.MeasurementAt(results[i]);
    Strips keys;
    for (const Phase& phase : measured.phases) {
      std::string& key = keys.legend[PhaseClass(phase)];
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

std::string MetricsTable(const Report& report, Results results) {
  HtmlTable table("stacks aligned",
                  {{"Device"}, {.text = "Metrics", .style = "wide"}});
  for (const size_t index : results) {
    const auto texts = MetricTexts(report.MeasurementAt(index), kMostMetrics);
    if (!texts.empty())
      table.Add({DeviceCell(report, report.DeviceOf(index)), {Joined(texts)}});
  }
  return table.Html();
}

View VerdictView(FairnessKind kind, const std::string& sides,
                 const std::string& differences) {
  View view;
  view.Text("kind", FairnessName(kind))
      .Text("verdict", FairnessTitle(kind))
      .Text("text",
            differences.empty() ? sides : StrCat(sides, ": ", differences));
  return view;
}

// Each ok result against the fastest, of which those with one verdict share a
// line; then the fastest against its variant.
std::vector<View> Verdicts(const Report& report, size_t case_index,
                           Results results) {
  constexpr size_t kMostLines = 6;
  constexpr size_t kMostNamed = 4;
  const std::vector<size_t>& ranking = report.cases[case_index].ranking;
  if (ranking.empty()) return {};
  std::map<std::pair<FairnessKind, std::string>, std::vector<std::string>,
           std::greater<>>
      devices;
  for (const size_t index : results) {
    if (index == ranking.front() || report.results[index].status != v1::CASE_OK)
      continue;
    const Fairness fairness = JudgeFairness(report, index, ranking.front());
    devices[{fairness.kind, DifferencesText(fairness)}].push_back(
        report.results[index].device);
  }
  const Result& fastest = report.results[ranking.front()];
  std::vector<View> lines;
  for (const auto& [verdict, names] : devices) {
    if (lines.size() == kMostLines) break;
    lines.push_back(VerdictView(
        verdict.first,
        StrCat(ListText(names, kMostNamed), " against ", fastest.device),
        verdict.second));
  }
  if (const auto& variant = fastest.against_group) {
    const Fairness fairness =
        JudgeFairness(report, ranking.front(), variant->baseline);
    lines.push_back(VerdictView(
        fairness.kind,
        "this case against " + report.CaseAt(variant->baseline).label(),
        DifferencesText(fairness)));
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
std::string Gist(const Report& report, size_t case_index) {
  const ReportedCase& reported = report.cases[case_index];
  if (reported.ranking.empty()) return "no result to rank";
  const Result& first = report.results[reported.ranking.front()];
  std::string time = FormatTime(Seconds(first.measurement->time.value));
  if (report.devices.size() == 1) return time;
  const std::string place = FirstPlaceText(OutcomeOf(report, reported));
  return StrCat(place.empty() ? "only result" : place, ": ", first.device, ", ",
                time);
}

void AddTimelines(const Report& report, const std::vector<size_t>& results,
                  View& view) {
  std::vector<View> figures;
  for (const size_t index : results) {
    if (const auto chart = TimelineChart(report, index))
      figures.push_back(FigureView(*chart));
  }
  view.List("timelines", std::move(figures));
}

}  // namespace

View CaseView(const Report& report, const Selection& selection,
              size_t case_index) {
  const v1::Case& spec = report.cases[case_index].spec;
  const std::vector<size_t> all = RankedThenRest(report, case_index);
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
                          return WasThrottled(report.results[index]);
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
    view.List("overview", {FigureView(FleetChart(report, case_index))});
  return view;
}

}  // namespace boardbench
