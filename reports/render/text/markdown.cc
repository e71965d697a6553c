// Markdown for a pull request: see docs/reference/exports.md.
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/escaping.h"
#include "reports/render/formats.h"
#include "reports/render/text/markdown_sections.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/board_text.h"
#include "reports/wording/checklist/lines.h"
#include "reports/wording/language/answer.h"
#include "reports/wording/language/figures.h"
#include "reports/wording/notices.h"
#include "reports/wording/sentences.h"
#include "reports/wording/tables.h"
#include "reports/wording/wording.h"

namespace boardbench::text {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t kMostBytes = 60'000;
// Past this, each case has one row.
constexpr size_t kMostResultsListed = 300;
constexpr size_t kLongestReasonLine = 400;

MarkdownSection Opening(const model::Report& report) {
  const v1::RunPlan& plan = report.plan();
  MarkdownSection section{absl::StrCat(
      "## boardbench: ", render::MarkdownText(advice::TitleOf(report)), "\n")};
  const auto add = [&](const std::string& text) {
    section.items.push_back(
        absl::StrCat("\n", render::MarkdownText(text), "\n"));
  };
  const advice::Opening opening = advice::OpeningOf(report);
  if (report.devices.size() > 1 || report.decision ||
      !language::RateSentences(report).empty())
    add(absl::StrCat(opening.answer, opening.grounds.empty() ? "" : " ",
                     absl::StrJoin(opening.grounds, " ")));
  for (const auto* sentences : {&opening.changes, &opening.doubts}) {
    std::string list;
    for (const std::string& sentence : *sentences)
      absl::StrAppend(&list, "- ", render::MarkdownText(sentence), "\n");
    if (list.empty()) continue;
    section.items.push_back(absl::StrCat(
        sentences == &opening.changes ? "\nWhat would change the answer:\n\n"
                                      : "\nWhat to bear in mind:\n\n",
        list));
  }
  std::string text =
      absl::StrCat("Results: ", wording::StatusCountsText(report), ".");
  if (report.runs.size() == 1) {
    absl::StrAppend(&text, " Run ", plan.run_id());
    if (!plan.label().empty()) absl::StrAppend(&text, " (", plan.label(), ")");
    absl::StrAppend(&text, " of ", wording::DateText(plan.started_unix_s()),
                    ", suite ", plan.suite_name());
    if (!plan.git_commit().empty()) {
      absl::StrAppend(&text, ", commit ", plan.git_commit(),
                      plan.git_dirty() ? " with changes" : "");
    }
    text += ".";
  }
  add(text);
  for (const std::string& line : wording::MissingBackendLines(report))
    add(line);
  return section;
}

MarkdownSection NoticesMarkdown(const char* title,
                                const std::vector<wording::Notice>& notices) {
  MarkdownSection section{absl::StrCat("### ", title, "\n\n")};
  for (const wording::Notice& notice : notices) {
    std::vector<std::string> lines = wording::ReasonLines(notice.text);
    for (std::string& line : lines) {
      if (line.size() > kLongestReasonLine)
        line.replace(kLongestReasonLine, line.npos, "...");
      line = render::MarkdownText(line);
    }
    std::string item = absl::StrCat("- **", render::MarkdownText(notice.title),
                                    ".** ", absl::StrJoin(lines, "<br>"), "\n");
    for (const std::string& subject : notice.subjects) {
      absl::StrAppend(&item, "  - ", render::MarkdownText(subject), "\n");
    }
    section.items.push_back(std::move(item));
  }
  return section;
}

wording::WordTable EachResult(const model::Report& report) {
  wording::WordTable table{
      .title = "Results",
      .header = {"case", "device", "median", "95% interval", "rounds", "rate",
                 wording::StandingHeader(report)},
      .numbers = {2, 4, 5}};
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (measure::IsLanguageModel(report.cases[i].spec)) continue;
    for (const size_t index : compare::RankedThenRest(report, i)) {
      table.rows.push_back(
          wording::TimeRow(report, index,
                           {{report.cases[i].spec.label()},
                            wording::DeviceNameCell(report, index)}));
    }
  }
  return table;
}

wording::WordTable EachCase(const model::Report& report) {
  wording::WordTable table{.title = "Results",
                           .header = {"case", "ranked", "first", "median",
                                      "standing", "last", "against the first"},
                           .numbers = {1, 3}};
  for (const model::ReportedCase& reported : report.cases) {
    auto& row = table.rows.emplace_back(table.header.size());
    row[0] = {reported.spec.label()};
    row[1] = {absl::StrCat(reported.ranking.size())};
    if (reported.ranking.empty()) continue;
    const model::Result& first = report.results[reported.ranking.front()];
    const model::Result& last = report.results[reported.ranking.back()];
    row[2] = {first.device};
    row[3] = {wording::PaceText(*first.measurement)};
    row[4] = {wording::FirstPlaceText(compare::OutcomeOf(report, reported))};
    if (!last.against_fastest) continue;
    row[5] = {last.device};
    row[6] = wording::RatioTextCell(*last.against_fastest);
  }
  return table;
}

// A command's metrics are those that its user asked for.
wording::WordTable OwnMetrics(const model::Report& report) {
  constexpr size_t kMostMetrics = 20;
  wording::WordTable table{.title = "Metrics",
                           .header = {"case", "device", "metrics"}};
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    if (!spec.params().fields().contains("metrics")) continue;
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const model::Result& result = report.results[index];
      if (!result.measurement) continue;
      table.rows.push_back(
          {{spec.label()},
           wording::DeviceNameCell(report, index),
           {absl::StrJoin(
               wording::MetricTexts(*result.measurement, kMostMetrics),
               ", ")}});
    }
  }
  return table;
}

MarkdownSection FindingsMarkdown(const model::Report& report) {
  MarkdownSection section{"### Findings\n\n"};
  for (const model::Finding& finding : report.findings) {
    if (!finding.headline) break;
    const wording::FindingText words = wording::TextOf(report, finding);
    section.items.push_back(
        absl::StrCat("- **", render::MarkdownText(words.subject), ":** ",
                     render::MarkdownText(words.body), "\n"));
  }
  return section;
}

std::string RenderMarkdown(const model::Report& report) {
  std::vector<MarkdownSection> sections = {Opening(report)};
  if (report.decision)
    AddTable(advice::FullTable(report, kMostResultsListed), sections);
  for (const wording::WordTable& table : language::FigureTables(report))
    AddTable(table, sections);
  sections.push_back(
      NoticesMarkdown("Failed or not run", wording::StatusNotices(report)));
  for (const wording::WordTable& table : checklist::Tables(report))
    AddTable(table, sections);
  AddTable(wording::RunsTable(report), sections);
  AddTable(wording::ScoreTable(report), sections);
  const bool crowded =
      report.devices.size() > 1 && report.results.size() > kMostResultsListed;
  AddTable(crowded ? EachCase(report) : EachResult(report), sections);
  AddTable(wording::LoadTable(report), sections);
  sections.push_back(
      NoticesMarkdown("Warnings", wording::WarningNotices(report)));
  sections.push_back(FindingsMarkdown(report));
  for (const wording::WordTable& table : wording::TaskTables(report))
    AddTable(table, sections);
  for (const wording::WordTable& table : wording::ModelTables(report))
    AddTable(table, sections);
  AddTable(wording::CostliestLayersTable(report), sections);
  if (!crowded) {
    AddTable(OwnMetrics(report), sections);
    AddTable(wording::VariantsTable(report), sections);
    AddTable(wording::EnergyTable(report), sections);
  }
  AddTable(
      {.title = "Sustained load", .notes = wording::SustainedLines(report)},
      sections);
  sections.push_back(
      {"",
       {"<sub>A time is the median of its rounds, each a fresh process. A "
        "ratio whose 95% interval contains 1 is a tie.</sub>\n"}});
  return JoinSections(sections, kMostBytes);
}

const bool kMarkdownRegistered = render::RegisterFormat(
    {"md", RenderMarkdown,
     R"re(## boardbench: .*\n(<sub>A time is [^\n]*</sub>|\*The rest is in the full report\.\*)\n*)re"});

}  // namespace
}  // namespace boardbench::text
