#include "reports/terminal.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/text.h"
#include "reports/board/board_text.h"
#include "reports/comparisons.h"
#include "reports/explain/explain.h"
#include "reports/explain/sentences.h"
#include "reports/notices.h"
#include "reports/text_table.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

using Cell = TextTable::Cell;

constexpr size_t kWidth = 100;
constexpr size_t kLongestLabelInRow = 56;
constexpr size_t kMostMetrics = 20;
constexpr size_t kMostNotices = 20;
constexpr size_t kMostReasonLines = 12;

// Printable lines, broken at spaces. A word longer than a line stays whole.
std::string Wrapped(const std::string& text, size_t indent,
                    size_t later_indent) {
  const std::vector<std::string> words =
      absl::StrSplit(Printable(text), ' ', absl::SkipEmpty());
  std::string lines;
  size_t column = 0;
  for (const std::string& word : words) {
    size_t spaces = lines.empty() ? indent : 1;
    if (!lines.empty() && column + 1 + TextWidth(word) > kWidth) {
      lines += '\n';
      column = 0;
      spaces = later_indent;
    }
    lines.append(spaces, ' ').append(word);
    column += spaces + TextWidth(word);
  }
  return lines.empty() ? lines : lines + '\n';
}

std::string Paragraphs(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += Wrapped(line, 0, 2);
  return text;
}

Cell RatioCell(const Comparison& comparison) {
  return {absl::StrCat(RatioText(comparison), " (",
                       RatioIntervalText(comparison), ")"),
          comparison.verdict == Verdict::kFaster ? TextStyle::kGood
                                                 : TextStyle::kPlain};
}

Cell StandingCell(const Report& report, size_t index) {
  const Result& result = report.results[index];
  if (result.status != v1::CASE_OK) {
    return {StatusName(result.status), result.status == v1::CASE_UNSUPPORTED
                                           ? TextStyle::kFaint
                                           : TextStyle::kBad};
  }
  if (result.against_fastest) return RatioCell(*result.against_fastest);
  if (!IsRanked(report, index)) return {"other inputs", TextStyle::kWarning};
  const Outcome outcome = OutcomeOf(report, report.cases[result.case_index]);
  return {FirstPlaceText(outcome),
          outcome == Outcome::kWon ? TextStyle::kGood : TextStyle::kPlain};
}

std::vector<Cell> TimeRow(const Report& report, size_t index,
                          const std::string& name) {
  const Result& result = report.results[index];
  const std::optional<Measurement>& measured = result.measurement;
  return {{name},
          {measured ? FormatTime(Seconds(measured->time.value)) : ""},
          {measured ? TimeIntervalText(measured->time) : ""},
          {result.rounds.empty() ? "" : absl::StrCat(result.rounds.size())},
          {measured ? RatesText(*measured) : ""},
          StandingCell(report, index)};
}

std::string Times(const Report& report, bool colour) {
  const bool fleet = report.devices.size() > 1;
  const std::vector<const Bound*> bounds = SteadyBounds(report);
  TextTable table({fleet ? "case, device" : "case", "median", "95% interval",
                   "rounds", "rate", fleet ? "against the fastest" : "status",
                   "bound by"});
  table.AlignRight({1, 3, 4});
  table.HideEmptyColumns();
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const std::string& label = report.cases[i].spec.label();
    const std::vector<size_t> order = RankedThenRest(report, i);
    const bool nested =
        fleet || TextWidth(Printable(label)) > kLongestLabelInRow;
    if (nested && !order.empty()) table.AddHeading(label);
    for (const size_t index : order) {
      std::vector<Cell> row = TimeRow(
          report, index, nested ? "  " + report.results[index].device : label);
      // A fleet's rows have no room for it.
      if (!fleet && bounds[index] != nullptr) {
        row.push_back({SummaryOf(*bounds[index]).cause});
      }
      table.AddStyledRow(std::move(row));
    }
  }
  return table.has_rows() ? table.Render(colour) : "";
}

std::string Variants(const Report& report, bool colour) {
  // By the baseline's case, then by the variant's.
  std::map<std::pair<size_t, size_t>, std::vector<const Result*>> variants;
  for (const Result& result : report.results) {
    if (!result.against_group) continue;
    const Result& baseline = report.results[result.against_group->baseline];
    variants[{baseline.case_index, result.case_index}].push_back(&result);
  }
  const bool fleet = report.devices.size() > 1;
  TextTable table({"variant", "device", "ratio (95% interval)", "against"});
  table.HideEmptyColumns();
  for (const auto& [cases, results] : variants) {
    const std::string& label = report.cases[cases.second].spec.label();
    const std::string against =
        DifferenceText(report.cases[cases.first].spec.label(), label);
    for (const Result* result : results) {
      const bool first = result == results.front();
      table.AddStyledRow({{first ? label : ""},
                          {fleet ? result->device : ""},
                          RatioCell(*result->against_group),
                          {first ? against : ""}});
    }
  }
  return table.has_rows() ? table.Render(colour) : "";
}

// A sweep's would drown the rest, and are left to the other formats.
std::string Metrics(const Report& report, bool colour) {
  const std::vector<bool> swept = SweptCases(report);
  std::string text;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (swept[i]) continue;
    std::string lines;
    for (const size_t index : RankedThenRest(report, i)) {
      const Result& result = report.results[index];
      if (!result.measurement) continue;
      const auto metrics = MetricTexts(*result.measurement, kMostMetrics);
      if (metrics.empty()) continue;
      lines += Wrapped(
          absl::StrCat(result.device, ": ", absl::StrJoin(metrics, " ")), 2, 4);
    }
    if (lines.empty()) continue;
    absl::StrAppend(
        &text,
        Styled("Metrics of " + Printable(report.cases[i].spec.label()),
               TextStyle::kBold, colour),
        "\n", lines);
  }
  return text;
}

// The start says what happened and the end holds a crash's last words, so a
// long reason loses its middle.
std::string ReasonLines(const std::string& reason) {
  std::vector<std::string> lines =
      absl::StrSplit(reason, '\n', absl::SkipWhitespace());
  if (lines.size() > kMostReasonLines) {
    lines.erase(lines.begin() + 2, lines.end() - (kMostReasonLines - 2));
    lines[1] = "...";
  }
  std::string text;
  for (const std::string& line : lines) {
    text += Wrapped(std::string(absl::StripAsciiWhitespace(line)), 2, 2);
  }
  return text;
}

std::string Notices(const std::vector<Notice>& notices, bool colour) {
  std::vector<std::string> blocks;
  for (const Notice& notice : notices) {
    if (blocks.size() == kMostNotices) {
      blocks.push_back(absl::StrCat(
          "and ", Count(notices.size() - kMostNotices, "more reason"),
          " in results.json\n"));
      break;
    }
    std::string block = absl::StrCat(
        Styled(notice.title,
               notice.is_failure ? TextStyle::kBad : TextStyle::kWarning,
               colour),
        "\n", ReasonLines(notice.text));
    for (const std::string& subject : notice.subjects) {
      block += Wrapped("- " + subject, 2, 4);
    }
    blocks.push_back(std::move(block));
  }
  return absl::StrJoin(blocks, "\n");
}

std::string Findings(const Report& report, bool colour) {
  std::string text;
  size_t shown = 0;
  for (const Finding& finding : report.findings) {
    if (!finding.headline) break;
    const FindingText words = TextOf(report, finding);
    absl::StrAppend(&text, "  ",
                    Styled(Printable(words.subject), TextStyle::kBold, colour),
                    "\n", Wrapped(words.body, 4, 4));
    ++shown;
  }
  if (shown == 0) return "";
  return absl::StrCat(Styled("Findings", TextStyle::kBold, colour), " (", shown,
                      " of ", report.findings.size(),
                      "; results.json has them all)\n", text);
}

std::string Energies(const Report& report, bool colour) {
  TextTable table({"energy of", "device", "power", "per operation",
                   "above idle", "work per watt", "against the least",
                   "measured at"});
  table.AlignRight({2, 4, 5});
  table.HideEmptyColumns();
  for (const EnergyRow& row : EnergyRows(report)) {
    table.AddRow({row.label, report.devices.size() > 1 ? row.device : "",
                  row.power, row.joules, row.above_idle, row.work_per_watt,
                  row.standing, row.measured_at});
  }
  return (table.has_rows() ? table.Render(colour) : "") +
         Paragraphs(EnergyMissingLines(report));
}

std::string Heading(const Report& report) {
  const std::string missing = Paragraphs(MissingBackendLines(report));
  return Wrapped(absl::StrCat("Run ", report.run_id, ", suite ",
                              report.suite_name, ": ", ScopeText(report)),
                 0, 0) +
         absl::StrCat("Results: ", StatusCountsText(report), ".\n") + missing +
         Wrapped(WinnersText(report), 0, 0);
}

}  // namespace

std::string RenderTerminal(const Report& report, bool colour) {
  std::vector<std::string> sections = {Heading(report),
                                       Times(report, colour),
                                       Variants(report, colour),
                                       Energies(report, colour),
                                       Paragraphs(SustainedLines(report)),
                                       Metrics(report, colour),
                                       Findings(report, colour),
                                       Notices(StatusNotices(report), colour),
                                       Notices(WarningNotices(report), colour)};
  std::erase(sections, "");
  return absl::StrJoin(sections, "\n");
}

}  // namespace boardbench
