// A run on one screen of a terminal.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/board_text.h"
#include "reports/wording/language/figures.h"
#include "reports/wording/notices.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::text {
namespace {

using absl::StrCat;
using wording::TextStyle;

// Of 24, one says what was written and one is the prompt.
constexpr size_t kScreenLines = 22;
constexpr size_t kMostBoards = 5;
constexpr size_t kMostCases = 10;
constexpr size_t kWidestName = 12;

size_t LinesIn(const std::string& text) {
  return std::ranges::count(text, '\n');
}

wording::WordCell TimeCell(const model::Report& report, size_t index) {
  const model::Result& result = report.results[index];
  if (result.status != v1::CASE_OK) {
    return {
        result.not_run ? "" : wording::StatusText(result.status),
        model::IsHarmless(result.status) ? TextStyle::kFaint : TextStyle::kBad};
  }
  const model::Load& load = result.measurement->load;
  if (load.drops_frames()) {
    return {"drops " + wording::PercentText(load.arrivals->worst_dropped.value),
            TextStyle::kBad};
  }
  if (load.max_streams) return {Count(*load.max_streams, "stream")};
  const model::ReportedCase& reported = report.cases[result.case_index];
  const std::string time = wording::PaceText(*result.measurement);
  if (!compare::IsRanked(report, index))
    return {"unranked", TextStyle::kWarning};
  const bool won = reported.ranking.front() == index &&
                   compare::OutcomeOf(report, reported) == model::Outcome::kWon;
  return won ? wording::WordCell{"* " + time, TextStyle::kGood}
             : wording::WordCell{time};
}

// The fastest devices, by the first cases.
wording::WordTable Matrix(const model::Report& report) {
  constexpr size_t kWidestLabel = 30;
  std::vector<size_t> devices;
  if (report.fleet.score && report.devices.size() > kMostBoards) {
    for (const model::DeviceScore& own : report.fleet.score->ranked)
      devices.push_back(own.device);
  } else {
    for (size_t i = 0; i < report.devices.size(); ++i) devices.push_back(i);
  }
  devices.resize(std::min(devices.size(), kMostBoards));
  wording::WordTable table{.header = {"median (* surely fastest)"}};
  for (const size_t device : devices) {
    table.numbers.push_back(table.header.size());
    table.header.push_back(Clipped(report.devices[device].name, kWidestName));
  }
  size_t cases = 0;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (compare::RankedThenRest(report, i).empty() || ++cases > kMostCases)
      continue;
    auto& row = table.rows.emplace_back();
    row.push_back({Clipped(report.cases[i].spec.label(), kWidestLabel)});
    for (const size_t device : devices)
      row.push_back(TimeCell(report, report.IndexOf(device, i)));
  }
  if (cases > kMostCases || devices.size() < report.devices.size()) {
    table.notes = {StrCat("These are ", table.rows.size(), " of ",
                          Count(cases, "case"), ", on ", devices.size(), " of ",
                          Count(report.devices.size(), "device"), ".")};
  }
  return table;
}

// The weightiest figures of the first results.
std::string FirstTokens(const model::Report& report, bool colour) {
  // A model's title and header take two.
  constexpr size_t kMostLines = 10;
  std::string text;
  size_t shown = 0;
  size_t all = 0;
  for (wording::WordTable& table : language::FigureTables(report)) {
    all += table.rows.size();
    const size_t used = LinesIn(text) + 2;
    if (used >= kMostLines) continue;
    table.rows.resize(std::min(table.rows.size(), kMostLines - used));
    table.notes.clear();
    CutToWidth(table, language::kNameColumns);
    shown += table.rows.size();
    text += TitledTable(table, colour);
  }
  return shown == all
             ? text
             : StrCat(text, "These are ", shown, " of ", all, " results.\n");
}

// No row may wrap.
wording::WordTable Verdicts(const model::Report& report) {
  // The verdict, and the gaps.
  constexpr size_t kFixedWidth = 15;
  constexpr size_t kWidestForm = 24;
  wording::WordTable table = advice::ShortTable(report, kMostBoards);
  size_t used = kFixedWidth;
  for (const auto& [column, widest] : {std::pair(0, 2 * kWidestName),
                                       {1, kWidestForm},
                                       {2, 2 * kWidestName}}) {
    size_t width = table.header[column].size();
    for (auto& row : table.rows) {
      row[column].text = Clipped(row[column].text, widest);
      width = std::max(width, TextWidth(row[column].text));
    }
    used += width;
  }
  for (auto& row : table.rows)
    row.back().text = Clipped(row.back().text, kTerminalWidth - used);
  return table;
}

std::string WarningsLine(const model::Report& report) {
  constexpr size_t kMostWarnings = 4;
  std::vector<std::string> titles;
  for (const wording::Notice& notice : wording::WarningNotices(report))
    titles.push_back(notice.title);
  return titles.empty()
             ? ""
             : "Warnings: " + wording::ListText(titles, kMostWarnings) + ".";
}

// A failure's cause and remedy are worth more than the limit of one screen.
std::string FailureLines(const model::Report& report, bool colour) {
  constexpr size_t kMostFailures = 3;
  std::string text;
  size_t count = 0;
  for (const wording::Notice& notice : wording::StatusNotices(report)) {
    if (!notice.is_failure || ++count > kMostFailures) continue;
    text += Wrapped(StrCat(notice.title, ": ", notice.subjects.front(),
                           notice.subjects.size() > 1 ? ", and others: " : ": ",
                           Clipped(absl::StrJoin(
                                       wording::ReasonLines(notice.text), " "),
                                   400)),
                    0, 2)
                .replace(0, notice.title.size(),
                         Styled(notice.title, TextStyle::kBad, colour));
  }
  if (count > kMostFailures)
    absl::StrAppend(&text, "And ", Count(count - kMostFailures, "more failure"),
                    ".\n");
  return text;
}

}  // namespace

std::string RenderSummary(const model::Report& report, bool colour) {
  if (!report.decision) {
    std::string whole = RenderTerminal(report, colour);
    if (report.devices.size() < 2 || report.plan().selftest() ||
        LinesIn(whole) <= kScreenLines)
      return whole;
  }
  const advice::Opening opening = advice::OpeningOf(report);
  const std::string head =
      Heading(report) +
      Styled(Wrapped(opening.answer, 0, 0), TextStyle::kBold, colour);
  const bool of_tokens = measure::IsAboutLanguage(report);
  const std::string table =
      StrCat("\n",
             report.decision ? TitledTable(Verdicts(report), colour)
             : of_tokens     ? FirstTokens(report, colour)
                             : TitledTable(Matrix(report), colour),
             "\n");
  const std::string foot =
      StrCat(FailureLines(report, colour), Wrapped(WarningsLine(report), 0, 2),
             Wrapped(StrCat("The rest is in `boardbench report ",
                            report.plan().run_id(), "`."),
                     0, 2));

  // What there is room for, the weightiest first.
  size_t lines = LinesIn(head) + LinesIn(table) + LinesIn(foot);
  const auto fitting = [&](const std::vector<std::string>& sentences,
                           const char* mark) {
    std::string text;
    for (const std::string& sentence : sentences) {
      const std::string more =
          Wrapped(mark + sentence, 0, *mark == '\0' ? 0 : 2);
      if (lines + LinesIn(more) > kScreenLines) break;
      lines += LinesIn(more);
      text += more;
    }
    return text;
  };
  const std::string grounds =
      report.decision ? fitting(opening.grounds, "") : "";
  std::string notes = fitting(opening.changes, "- ");
  notes += fitting(opening.doubts, "- ");
  notes += fitting(wording::MissingBackendLines(report), "- ");
  if (!report.decision) {
    notes += fitting(wording::EnergyMissingLines(report), "- ");
    notes += fitting(wording::SustainedLines(report), "- ");
    notes += fitting(opening.grounds, "- ");
  }
  for (const model::Finding& finding : report.findings) {
    if (report.decision || !finding.headline) break;
    const wording::FindingText words = wording::TextOf(report, finding);
    notes += fitting({StrCat(words.subject, ": ", words.body)}, "- ");
    // Why a language model is no faster is half of the answer.
    if (!of_tokens) break;
  }
  return StrCat(head, grounds, table, notes, foot);
}

}  // namespace boardbench::text
