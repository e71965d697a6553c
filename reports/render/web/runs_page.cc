// The list of stored runs.
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/page/cells.h"
#include "reports/render/web/addresses.h"
#include "reports/render/web/nights.h"
#include "reports/render/web/pages.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench::embedded {
extern const std::string_view kSiteRuns;
}  // namespace boardbench::embedded

namespace boardbench::web {
namespace {

page::HtmlCell TallyCell(const model::LabNow& lab, const RunLine& line) {
  if (line.collector) {
    const std::string& id = line.run.run_id;
    const wording::WordCell state =
        StateOf(id, JobsOf(lab, id), *line.collector).name;
    return {.text = state.text, .style = "pill " + page::PillOf(state.style)};
  }
  return {.text = absl::StrCat(line.ok, " of ", line.results, " ok"),
          .notes = {line.sound && line.ok < line.results
                        ? absl::StrCat(line.results - line.ok, " unsupported")
                        : ""},
          .style = line.ok == 0 ? "tight pill bad"
                   : line.sound ? "tight"
                                : "tight pill warn"};
}

page::HtmlCell SearchCell(const std::string& text, const std::string& words) {
  if (text.empty()) return {};
  return {.text = text, .address = Address("/runs", {{"q", words}})};
}

page::HtmlCell PickCell(const char* side, const std::string& id) {
  const std::string value = charts::Escape(id);
  return {.markup = absl::StrCat("<input type=\"radio\" required name=\"", side,
                                 "\" value=\"", value, "\" aria-label=\"", side,
                                 " run: ", value, "\">")};
}

}  // namespace

std::string RunsHtml(const model::LabNow& lab, const std::vector<RunLine>& runs,
                     bool picks) {
  page::HtmlTable table("stacks runs", {{"Run"},
                                        {"Label"},
                                        {"Commit"},
                                        {"Results"},
                                        {"Night"},
                                        {"Suite"},
                                        page::NumberHeading("Took"),
                                        {.text = "Old", .style = "pick"},
                                        {.text = "New", .style = "pick"}});
  for (const RunLine& line : runs) {
    const model::Occasion& run = line.run;
    std::vector<page::HtmlCell> row = {
        {.text = run.run_id,
         .notes = {page::Joined({wording::DateText(run.started_unix_s),
                                 line.imported ? "imported" : ""})},
         .address = RunAddress(run.run_id)},
        SearchCell(run.label, run.label),
        SearchCell(wording::ShortCommit(run.git_commit, run.git_dirty),
                   run.git_commit),
        TallyCell(lab, line),
        line.night ? OutcomeCell(*line.night) : page::HtmlCell(),
        {.text = line.suite,
         .notes = {absl::StrCat(Count(line.cases, "case"), " on ",
                                Count(line.devices, "device"))}},
        {line.collector ? "" : line.took}};
    if (picks)
      row.insert(row.end(),
                 {PickCell("old", run.run_id), PickCell("new", run.run_id)});
    table.Add(std::move(row));
  }
  return table.Html();
}

Page RunsPage(const model::LabNow& lab, const std::vector<RunLine>& runs,
              const std::string& words, const Neighbours& neighbours) {
  page::View view;
  view.Text("words", words)
      .Flag("narrowed", !words.empty() || !neighbours.previous.empty())
      .Markup("runs", RunsHtml(lab, runs, /*picks=*/true))
      .Markup("neighbours", NeighboursHtml(neighbours, "Newest", "Older"));
  return {.section = Section::kRuns,
          .title = page::Joined({words, "Runs"}),
          .main = page::FillTemplate(embedded::kSiteRuns, view)};
}

}  // namespace boardbench::web
