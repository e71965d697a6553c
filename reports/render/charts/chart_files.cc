// Each of the page's charts as a file of its own.
#include "reports/render/charts/svg.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/lead_picture.h"
#include "reports/render/charts/selection.h"
#include "reports/render/formats.h"
#include "reports/wording/advice/term_text.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/sentences.h"

namespace boardbench::charts {
namespace {

// Lower-case letters and digits, with a hyphen for whatever lies between.
std::string Slug(const std::string& text) {
  constexpr size_t kMostLength = 100;
  std::string slug;
  for (const char c : text.substr(0, kMostLength)) {
    if (absl::ascii_isalnum(c)) {
      slug += absl::ascii_tolower(c);
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

class Folder {
 public:
  Folder(const model::Report& report, const render::FileSink& sink)
      : sink_(sink),
        source_(
            "boardbench, run " +
            absl::StrJoin(report.runs, ", ",
                          [](std::string* out, const model::ReportedRun& run) {
                            *out += run.plan.run_id();
                          })) {}

  // The file is named after the chart's kind and `subject`.
  void Add(const Chart& chart, const std::string& subject) {
    const std::string stem = Slug(absl::StrCat(chart.kind, " ", subject));
    std::string name = stem;
    for (int copy = 2; !names_.insert(name).second; ++copy)
      name = absl::StrCat(stem, "-", copy);
    sink_(name + ".svg", SvgDocument(chart, source_));
  }

  void Add(const Strips& strips, Chart chart, const std::string& subject) {
    if (std::any_of(strips.rows.begin(), strips.rows.end(),
                    [](const StripRow& row) { return !row.shapes.empty(); })) {
      Add(Draw(strips, std::move(chart)), subject);
    }
  }

 private:
  const render::FileSink& sink_;
  std::string source_;
  std::set<std::string> names_;
};

void AddScore(const model::Report& report, const model::Score& score,
              Folder& folder) {
  const std::string scope = wording::ScoreScopeText(report, score) +
                            " Higher is better; thin lines are 95% intervals.";
  folder.Add(
      ScoreStrips(report, score),
      {.kind = "score",
       .title = "Speed, with " + report.devices[score.reference].name + " as 1",
       .note = scope},
      "");
  folder.Add(ValueStrips(report, score),
             {.kind = "value",
              .title = "Work for the money, with the best as 1",
              .note = scope},
             "");
}

void AddCase(const model::Report& report, const Selection& selection,
             size_t case_index, Folder& folder) {
  const std::string& label = report.cases[case_index].spec.label();
  const std::vector<size_t> results =
      compare::RankedThenRest(report, case_index);
  folder.Add(IntervalStrips(report, results),
             {.kind = "intervals",
              .title = label + ", time of one operation",
              .note = "The line is the median, the band its 95% interval, and "
                      "a tick one round. The axis is logarithmic."},
             label);
  folder.Add(DistributionStrips(report, selection.InDepth(results)),
             {.kind = "distribution",
              .title = label + ", samples about their median",
              .note = "The bins at the ends take what lies beyond them."},
             label);
  folder.Add(ColdStartStrips(report, results),
             {.kind = "cold-start",
              .title = label + ", cold start",
              .note = "From starting the process to holding the first result."},
             label);
  if (selection.NeedsOverview(case_index))
    folder.Add(FleetChart(report, case_index), label);
  for (const size_t index : selection.Timelines(results)) {
    if (const auto chart = TimelineChart(report, index)) {
      folder.Add(*chart,
                 absl::StrCat(report.results[index].device, " ", label));
    }
  }
}

void AddParts(const model::Report& report, const model::Finding& finding,
              Folder& folder) {
  const auto* bound = std::get_if<model::Bound>(&finding.figures);
  if (!finding.headline || bound == nullptr || bound->parts.size() < 2) return;
  const wording::FindingText text = wording::TextOf(report, finding);
  folder.Add(PartsStrips(report, *bound),
             {.kind = "parts",
              .title = text.subject + ", where the time goes",
              .captions = {{text.body}}},
             text.subject);
}

void WriteCharts(const model::Report& report, const render::FileSink& sink) {
  Folder folder(report, sink);
  const auto add = [&](const Chart& chart) {
    folder.Add(chart,
               chart.title.substr(0, chart.title.rfind(", speed against")));
  };
  if (report.decision) {
    LeadPicture picture = NeedPicture(report);
    for (size_t i = 0; i < picture.candidates.size(); ++i) {
      std::string& text = picture.strips.rows[i].text;
      absl::StrAppend(&text, text.empty() ? "" : ", ",
                      advice::MeetsText(picture.candidates[i]->meets));
    }
    folder.Add(picture.strips,
               {.kind = "need", .title = picture.title, .note = picture.note},
               "");
  }
  if (report.fleet.score) AddScore(report, *report.fleet.score, folder);
  for (const model::Finding& finding : report.findings)
    AddParts(report, finding, folder);
  for (const SweepChart& sweep : SweepCharts(report, SIZE_MAX))
    add(sweep.chart);
  for (const Chart& chart : AccuracyCharts(report)) add(chart);
  for (const Chart& chart : QualityCharts(report)) add(chart);
  for (const Chart& chart : EnergyCharts(report, SIZE_MAX)) add(chart);
  for (const model::CaseHistory& history : report.histories) {
    if (!history.levels.empty()) add(HistoryChart(history));
  }
  const Selection selection(report);
  for (size_t i = 0; i < report.cases.size(); ++i)
    AddCase(report, selection, i, folder);
  for (size_t i = 0; i < report.devices.size(); ++i) {
    if (const auto chart = RooflineChart(report, i, /*hints=*/true))
      folder.Add(*chart, report.devices[i].name);
  }
}

const bool kRegistered = render::RegisterFormat(
    {"svg", WriteCharts,
     R"re(<\?xml [^\n]*\n<svg [^\n]* role="img">\n<title>.*>boardbench, run .*</g>\n</svg>\n)re"});

}  // namespace
}  // namespace boardbench::charts
