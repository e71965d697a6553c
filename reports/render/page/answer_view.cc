#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "reports/analysis/decision/decide.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/lead_picture.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/advice/term_text.h"
#include "reports/wording/language/figures.h"
#include "reports/wording/tables.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

using absl::StrCat;

constexpr size_t kMostTableRows = 300;
constexpr size_t kChartsOfQuality = 3;

std::string TableHtml(wording::WordTable words) {
  words.rows.resize(std::min(words.rows.size(), kMostTableRows));
  return words.rows.empty() ? "" : WordsHtml(words);
}

std::vector<HtmlCell> CandidateRow(const model::Report& report,
                                   const model::Candidate& row,
                                   const charts::StripRow& strip,
                                   bool with_form) {
  const std::optional<double> price = decision::PriceOf(report, row);
  HtmlCell board = DeviceCell(report, report.DeviceOf(row.result));
  board.notes = {Joined({price ? advice::PriceTag(report, *price) : "",
                         with_form ? advice::FormText(report, row) : ""})};
  if (report.decision->boards.size() == 1 && report.decision->rows.size() > 1)
    board = CaseCell(report, report.results[row.result].case_index);
  if (&row == report.decision->recommended()) board.style = "chosen";
  return {std::move(board),
          StripCell(strip),
          {Unbroken(strip.text)},
          {.text = advice::MeetsText(row.meets),
           .notes = {Unbroken(advice::BriefVerdict(report, row))},
           .style = PillOf(advice::StyleOf(row.meets))}};
}

void AddPicture(const model::Report& report, View& page) {
  const charts::LeadPicture picture = charts::PictureOf(report);
  HtmlTable table(
      "bars",
      {{"Name"}, {.style = "strip"}, NumberHeading("Figure"), {"Verdict"}});
  std::set<size_t> forms;
  for (const model::Candidate* row : picture.candidates)
    forms.insert(report.results[row->result].case_index);
  for (size_t i = 0; i < picture.strips.rows.size(); ++i) {
    const charts::StripRow& strip = picture.strips.rows[i];
    table.Add(picture.candidates.empty()
                  ? std::vector<HtmlCell>{{strip.name},
                                          StripCell(strip),
                                          {Unbroken(strip.text)}}
                  : CandidateRow(report, *picture.candidates[i], strip,
                                 forms.size() > 1));
  }
  page.Markup("picture", table.Html())
      .Markup("picture_keys", KeysHtml(picture.strips))
      .Text("picture_title", picture.title)
      .Text("picture_note", picture.note);
}

std::string RunsText(const model::Report& report) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const model::ReportedRun& run : report.runs) {
    names.push_back(run.plan.label().empty() ? run.plan.run_id()
                                             : StrCat(run.plan.run_id(), " (",
                                                      run.plan.label(), ")"));
  }
  if (names.size() > 1) return "Runs " + wording::ListText(names, kMostNamed);
  return Joined(
      {report.plan().title().empty() ? "" : wording::ScopeText(report),
       "Suite " + report.plan().suite_name(),
       "run " + wording::ListText(names, 1),
       wording::DateText(report.plan().started_unix_s()),
       wording::DurationText(report.runs.front())});
}

std::vector<std::string> ForPage(std::vector<std::string> sentences) {
  for (std::string& sentence : sentences) sentence = Unbroken(sentence);
  return sentences;
}

}  // namespace

void AddAnswer(const model::Report& report, View& page) {
  advice::Opening opening = advice::OpeningOf(report);
  // Without a need, the further answers stand beside the picture.
  if (!report.decision) opening.changes.swap(opening.grounds);
  // More would push what cannot be trusted off the first screen.
  const auto fold = opening.changes.begin() +
                    std::min<std::ptrdiff_t>(std::ssize(opening.changes), 3);
  page.Text("run_id", report.plan().run_id())
      .Text("scope", advice::TitleOf(report))
      .Text("runs_text", RunsText(report))
      .Flag("fleet", report.devices.size() > 1)
      .Text("lead", Unbroken(opening.answer))
      .TextList("grounds", ForPage(opening.grounds))
      .Text("changes_title",
            report.decision ? "What would change the answer" : "In more detail")
      .TextList("changes", ForPage({opening.changes.begin(), fold}))
      .TextList("more_changes", ForPage({fold, opening.changes.end()}))
      .TextList("doubts", opening.doubts);
  AddPicture(report, page);
  std::vector<View> models;
  for (const wording::WordTable& table : language::FigureTables(report)) {
    models.emplace_back()
        .Text("language_model", table.title)
        .Markup("tokens", TableHtml(table))
        .TextList("token_notes", table.notes);
  }
  page.Flag("about_language", measure::IsAboutLanguage(report))
      .List("language_models", std::move(models));
  AddFigures("quality", FigureViews(charts::QualityCharts(report)),
             kChartsOfQuality, page);
  const wording::WordTable load = wording::LoadTable(report);
  page.Markup("load", TableHtml(load)).TextList("load_notes", load.notes);
  if (!report.decision) return;
  const wording::WordTable verdicts = advice::FullTable(report, kMostTableRows);
  page.Text("tally", advice::TallyText(report, charts::kMostLeadRows))
      .Markup("verdicts", TableHtml(verdicts))
      .Text("verdicts_note",
            verdicts.notes.empty() ? "" : verdicts.notes.front());
}

}  // namespace boardbench::page
