#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/result_tables.h"
#include "reports/render/page/sections.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

constexpr size_t kMostRows = 32;
constexpr size_t kModelsUnfolded = 3;

// Of too many results, which must be in order of time, each case's fastest.
// Returns whether any was left out.
bool Thin(const model::Report& report, std::vector<size_t>& results) {
  if (results.size() <= kMostRows) return false;
  std::set<size_t> cases;
  return std::erase_if(results, [&](size_t index) {
           return !cases.insert(report.results[index].case_index).second;
         }) > 0;
}

View RankingView(const model::Report& report,
                 const model::TaskRanking& ranking) {
  std::vector<size_t> results = {ranking.fastest};
  for (const model::JudgedPair& pair : ranking.rest)
    results.push_back(pair.result);
  const bool thinned = Thin(report, results);
  const charts::Strips strips = charts::IntervalStrips(report, results);
  const bool tokens = measure::IsLanguageModel(report.CaseAt(ranking.fastest));
  HtmlTable table("stacks ranking",
                  {{"Result"},
                   {"Precision"},
                   NumberHeading("Median"),
                   StripHeading(tokens ? "Time of a token" : "", strips),
                   NumberHeading(tokens ? "Agreement" : "Accuracy"),
                   {"Against the first"},
                   {.text = "Fairness", .style = "wide"}});
  auto pair = ranking.rest.begin();
  for (size_t i = 0; i < results.size(); ++i) {
    const model::Measurement& measured = report.MeasurementAt(results[i]);
    std::vector<HtmlCell> row = {
        ResultCell(report, results[i]),
        {measure::PrecisionOf(report.CaseAt(results[i]))},
        PaceCell(measured),
        ranking.rest.empty() ? HtmlCell{} : StripCell(strips.rows[i]),
        {measured.language ? wording::WidestAgreementText(*measured.language)
                           : wording::AccuracyText(measured.scores)}};
    if (i > 0) {
      while (pair->result != results[i]) ++pair;
      row.insert(row.end(),
                 {RatioCell(*pair->comparison), FairnessCell(pair->fairness)});
    }
    table.Add(std::move(row));
  }
  View view;
  view.Text("work", ranking.work).Markup("ranking", table.Html());
  if (thinned)
    view.Text("ranking_size", Count(ranking.rest.size() + 1, "result"));
  return view;
}

std::string PairsTable(const model::Report& report,
                       const model::ReportedTask& task) {
  HtmlTable table("stacks", {{"Result"},
                             {"Against"},
                             {"Ratio"},
                             {.text = "Fairness", .style = "wide"}});
  for (const model::JudgedPair& pair : task.pairs) {
    table.Add({ResultCell(report, pair.result), ResultCell(report, pair.other),
               pair.comparison
                   ? RatioCell(*pair.comparison)
                   : HtmlCell{.text = "never ranked", .style = "absent"},
               FairnessCell(pair.fairness)});
  }
  return table.Html();
}

// Why a ranking stands apart from the task's first; or empty.
std::string ApartText(const model::Report& report,
                      const model::ReportedTask& task,
                      const model::TaskRanking& ranking) {
  const model::Fairness fairness = compare::JudgeFairness(
      report, ranking.fastest, task.rankings.front().fastest);
  return fairness.kind == model::FairnessKind::kNotComparable
             ? wording::DifferencesText(fairness)
             : "";
}

View TaskView(const model::Report& report, const model::ReportedTask& task) {
  std::vector<View> rankings;
  for (const model::TaskRanking& ranking : task.rankings) {
    rankings.push_back(RankingView(report, ranking));
    if (rankings.size() > 1)
      rankings.back().Text("apart", ApartText(report, task, ranking));
  }
  View view;
  view.Text("task", task.name)
      .Text("task_size", Count(rankings.size(), "ranking"))
      .Flag("open", report.cases[task.cases.front()].spec.has_task() ||
                        report.tasks.size() == 1)
      .Text("pair_count", Count(task.pairs.size(), "pair"))
      .Markup("pairs", PairsTable(report, task));
  view.List("rankings", std::move(rankings));
  return view;
}

}  // namespace

void AddModels(const model::Report& report, View& page) {
  std::vector<size_t> results;
  for (const model::ReportedCase& reported : report.cases) {
    if (!measure::IsTensorModel(reported.spec)) continue;
    for (const size_t index :
         compare::RankedThenRest(report, &reported - report.cases.data())) {
      if (compare::HadUsualInputs(report, index)) results.push_back(index);
    }
  }
  page.Flag("inference_thinned", Thin(report, results));
  page.Markup("inference",
              InferenceTable(report, results, RowNames::kDeviceAndCase));
  AddFigures("accuracy", FigureViews(charts::AccuracyCharts(report)),
             kModelsUnfolded, page);
  std::vector<View> tasks;
  tasks.reserve(report.tasks.size());
  for (const model::ReportedTask& task : report.tasks)
    tasks.push_back(TaskView(report, task));
  page.List("tasks", std::move(tasks));
}

}  // namespace boardbench::page
