#include "reports/render/text/terminal.h"

#include <functional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/formats.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/board_text.h"
#include "reports/wording/checklist/lines.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/language/answer.h"
#include "reports/wording/language/figures.h"
#include "reports/wording/notices.h"
#include "reports/wording/sentences.h"
#include "reports/wording/tables.h"
#include "reports/wording/wording.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::text {
namespace {

constexpr size_t kLongestLabelInRow = 56;
constexpr size_t kMostMetrics = 20;
constexpr size_t kMostNotices = 20;

// Its header says what it is.
std::string Untitled(wording::WordTable words, bool colour) {
  words.title.clear();
  return TitledTable(words, colour);
}

std::string Answer(const model::Report& report) {
  // A lone device's table says it all.
  if (!report.decision && report.devices.size() < 2)
    return Paragraphs(language::RateSentences(report)) +
           Paragraphs(wording::LoadSentences(report));
  const advice::Opening opening = advice::OpeningOf(report);
  std::string text = Wrapped(
      absl::StrCat(opening.answer, " ", absl::StrJoin(opening.grounds, " ")), 0,
      0);
  for (const auto* sentences : {&opening.changes, &opening.doubts}) {
    for (const std::string& sentence : *sentences)
      text += Wrapped("- " + sentence, 0, 2);
  }
  return text;
}

// Their reasons are too long for a table.
std::string Verdicts(const model::Report& report, bool colour) {
  constexpr size_t kMostVerdicts = 100;
  if (!report.decision) return "";
  const wording::WordTable table = advice::FullTable(report, kMostVerdicts);
  std::string text =
      Styled(Printable(table.title), wording::TextStyle::kBold, colour) + "\n";
  for (const std::vector<wording::WordCell>& row : table.rows) {
    std::vector<std::string> names = {row[0].text, row[1].text, row[2].text};
    std::erase(names, "");
    absl::StrAppend(&text, "  ", Printable(absl::StrJoin(names, ", ")), ": ",
                    Styled(row[3].text, row[3].style, colour), "\n",
                    Wrapped(row[4].text, 4, 4));
  }
  return text + Paragraphs(table.notes);
}

// The figures that a line has no room for follow in a table of their own.
std::string Tokens(const model::Report& report, bool colour) {
  std::vector<std::string> tables;
  for (wording::WordTable& table : language::FigureTables(report)) {
    wording::WordTable rest = CutToWidth(table, language::kNameColumns);
    // The last figure is in the findings too, and is not worth a table.
    if (const auto filled = wording::FilledColumns(rest);
        !rest.rows.empty() && std::ranges::none_of(filled, [&](size_t column) {
          return column >= language::kNameColumns &&
                 column + 1 < rest.header.size();
        })) {
      table.notes = std::move(rest.notes);
      rest = {};
    }
    tables.push_back(TitledTable(table, colour));
    if (!rest.rows.empty()) tables.push_back(TitledTable(rest, colour));
  }
  return absl::StrJoin(tables, "\n");
}

std::string Times(const model::Report& report, bool colour) {
  const bool fleet = report.devices.size() > 1;
  const std::vector<const model::Bound*> bounds = explain::SteadyBounds(report);
  wording::WordTable table{
      .header = {fleet ? "case, device" : "case", "median", "95% interval",
                 "rounds", "rate", wording::StandingHeader(report), "bound by"},
      .numbers = {1, 3, 4}};
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (measure::IsLanguageModel(report.cases[i].spec)) continue;
    const std::string& label = report.cases[i].spec.label();
    const std::vector<size_t> order = compare::RankedThenRest(report, i);
    const bool nested =
        fleet || TextWidth(Printable(label)) > kLongestLabelInRow;
    if (nested && !order.empty())
      table.rows.push_back({{label, wording::TextStyle::kBold}});
    for (const size_t index : order) {
      std::vector<wording::WordCell> row = wording::TimeRow(
          report, index,
          {{nested ? "  " + report.results[index].device : label}});
      // A fleet's rows have no room for it.
      if (!fleet && bounds[index] != nullptr) {
        row.push_back({wording::SummaryOf(*bounds[index]).cause});
      }
      table.rows.push_back(std::move(row));
    }
  }
  return table.rows.empty() ? "" : TableText(table, colour);
}

// A sweep's would drown the rest, and are left to the other formats.
std::string Metrics(const model::Report& report, bool colour) {
  const std::vector<bool> swept = explain::SweptCases(report);
  std::string text;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (measure::IsLanguageModel(report.cases[i].spec)) continue;
    // A command has only those that its user asked for.
    if (swept[i] && !catalog::IsCommand(report.cases[i].spec)) continue;
    std::string lines;
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const model::Result& result = report.results[index];
      if (!result.measurement) continue;
      const auto metrics =
          wording::MetricTexts(*result.measurement, kMostMetrics);
      if (metrics.empty()) continue;
      lines += Wrapped(
          absl::StrCat(result.device, ": ", absl::StrJoin(metrics, " ")), 2, 4);
    }
    if (lines.empty()) continue;
    absl::StrAppend(
        &text,
        Styled("Metrics of " + Printable(report.cases[i].spec.label()),
               wording::TextStyle::kBold, colour),
        "\n", lines);
  }
  return text;
}

std::string Notices(const std::vector<wording::Notice>& notices, bool colour) {
  std::vector<std::string> blocks;
  for (const wording::Notice& notice : notices) {
    if (blocks.size() == kMostNotices) {
      blocks.push_back(absl::StrCat(
          "and ", Count(notices.size() - kMostNotices, "more reason"),
          " in results.json\n"));
      break;
    }
    std::string block =
        absl::StrCat(Styled(notice.title,
                            notice.is_failure ? wording::TextStyle::kBad
                                              : wording::TextStyle::kWarning,
                            colour),
                     "\n");
    for (const std::string& line : wording::ReasonLines(notice.text)) {
      block += Wrapped(line, 2, 2);
    }
    for (const std::string& subject : notice.subjects) {
      block += Wrapped("- " + subject, 2, 4);
    }
    blocks.push_back(std::move(block));
  }
  return absl::StrJoin(blocks, "\n");
}

std::string Findings(const model::Report& report, bool colour) {
  std::string text;
  size_t shown = 0;
  for (const model::Finding& finding : report.findings) {
    if (!finding.headline) break;
    const wording::FindingText words = wording::TextOf(report, finding);
    absl::StrAppend(
        &text, "  ",
        Styled(Printable(words.subject), wording::TextStyle::kBold, colour),
        "\n", Wrapped(words.body, 4, 4));
    ++shown;
  }
  if (shown == 0) return "";
  return absl::StrCat(Styled("Findings", wording::TextStyle::kBold, colour),
                      " (", shown, " of ", report.findings.size(),
                      "; results.json has them all)\n", text);
}

std::vector<wording::Notice> Failures(const model::Report& report) {
  std::vector<wording::Notice> notices = wording::StatusNotices(report);
  std::erase_if(notices, std::not_fn(&wording::Notice::is_failure));
  return notices;
}

// In place of the times, which are beside the point.
std::string Selftest(const model::Report& report, bool colour) {
  constexpr size_t kVerdictWidth = 11;
  constexpr size_t kDetailColumn = 38;
  std::string text;
  for (const wording::WordTable& table : checklist::Tables(report)) {
    absl::StrAppend(
        &text, "\n",
        Styled(Printable(table.title), wording::TextStyle::kBold, colour),
        "\n");
    for (const std::vector<wording::WordCell>& row : table.rows) {
      std::string line =
          Wrapped(row[2].text + ".", kDetailColumn, kDetailColumn);
      line.replace(2 + kVerdictWidth, row[1].text.size(), row[1].text);
      text += line.replace(2, row[0].text.size(),
                           Styled(row[0].text, row[0].style, colour));
    }
  }
  return text;
}

std::string RenderText(const model::Report& report) {
  return RenderTerminal(report, /*colour=*/false);
}

const bool kRegistered = render::RegisterFormat(
    {"text", RenderText,
     R"re((Run \S+,\ssuite\s.*?|\d+ runs):\s\d+\scases?\son\s.*\nResults: .*)re"});

}  // namespace

std::string Heading(const model::Report& report) {
  const std::string runs =
      report.runs.size() > 1
          ? Count(report.runs.size(), "run")
          : absl::StrCat("Run ", report.plan().run_id(), ", suite ",
                         report.plan().suite_name());
  const std::string& title = report.plan().title();
  return Wrapped(absl::StrCat(runs, ": ", wording::ScopeText(report),
                              title.empty() ? "" : ": ", title),
                 0, 0) +
         absl::StrCat("Results: ", wording::StatusCountsText(report), ".\n");
}

std::string RenderTerminal(const model::Report& report, bool colour) {
  if (report.runs.size() == 1 && report.plan().selftest()) {
    const std::string failures = Notices(Failures(report), colour);
    return absl::StrCat(Heading(report), Selftest(report, colour), "\n",
                        failures, failures.empty() ? "" : "\n",
                        checklist::Answer(report), "\n");
  }
  // A language model is tried on every back end, so some are always missing.

  const std::string missing = Paragraphs(wording::MissingBackendLines(report));
  const bool missing_first = !measure::IsAboutLanguage(report) ||
                             language::RateSentences(report).empty();
  std::vector<std::string> sections = {
      Heading(report) + (missing_first ? missing : "") + Answer(report),
      Verdicts(report, colour),
      Untitled(wording::RunsTable(report), colour),
      Tokens(report, colour),
      Times(report, colour),
      TitledTable(wording::LoadTable(report), colour),
      Untitled(wording::VariantsTable(report), colour),
      TitledTable(wording::ScoreTable(report), colour)};
  for (const auto& tables :
       {wording::ModelTables(report), wording::TaskTables(report)}) {
    for (const wording::WordTable& table : tables) {
      sections.push_back(TitledTable(table, colour));
    }
  }
  sections.insert(
      sections.end(),
      {TitledTable(wording::CostliestLayersTable(report), colour),
       Untitled(wording::EnergyTable(report), colour),
       Paragraphs(wording::SustainedLines(report)), Metrics(report, colour),
       Findings(report, colour), missing_first ? "" : missing,
       Notices(wording::StatusNotices(report), colour),
       Notices(wording::WarningNotices(report), colour)});
  std::erase(sections, "");
  return absl::StrJoin(sections, "\n");
}

}  // namespace boardbench::text
