// A run in progress, and what stands over a run's report.
#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/formats.h"
#include "reports/render/page/cells.h"
#include "reports/render/web/addresses.h"
#include "reports/render/web/nights.h"
#include "reports/render/web/pages.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench::embedded {
extern const std::string_view kSiteProgress;
extern const std::string_view kSiteTools;
}  // namespace boardbench::embedded

namespace boardbench::web {
namespace {

using absl::StrCat;

// Whole boards are shown until there are so many.
constexpr size_t kEnoughEstimates = 200;
constexpr size_t kMostBoardsNamed = 3;

bool IsLost(const live::RunPart& part) {
  return part.stage == live::Stage::kDown ||
         part.stage == live::Stage::kStopped;
}

// What the lead leaves out.
std::vector<std::string> RemarksOn(const model::LabNow& lab, const OpenRun& run,
                                   const std::vector<live::RunPart>& parts) {
  std::vector<std::string> remarks;
  if (const size_t collected = std::ranges::count(
          parts, live::Stage::kCollected, &live::RunPart::stage)) {
    remarks.push_back(StrCat("The results of ", Count(collected, "board"),
                             " are collected, and in the report so far."));
  }
  std::vector<std::string> silent;
  for (const model::BoardNow& board : lab.boards) {
    if (!board.is_up()) silent.push_back(board.name);
  }
  if (run.collector == Collector::kElsewhere && !silent.empty()) {
    remarks.push_back(StrCat("It may also be on ",
                             wording::ListText(silent, kMostBoardsNamed),
                             ", which cannot be asked."));
  }
  return remarks;
}

std::string DownText(const std::vector<live::RunPart>& parts) {
  std::vector<std::string> down;
  for (const live::RunPart& part : parts) {
    if (part.stage == live::Stage::kDown) down.push_back(part.device);
  }
  if (down.empty()) return "";
  return StrCat(" ", Count(down.size(), "board"),
                down.size() == 1 ? " is" : " are",
                " down: ", wording::ListText(down, kMostBoardsNamed), ".");
}

// A fleet's would be too many to send or read. Returns whether any is left out.
bool AddEstimates(const std::vector<live::RunPart>& parts,
                  const std::string& device, page::View& view) {
  std::vector<live::RunPart> shown;
  size_t told = 0;
  size_t rows = 0;
  for (const live::RunPart& part : parts) {
    if (part.job.cases().empty()) continue;
    ++told;
    if (rows >= kEnoughEstimates || (!device.empty() && part.device != device))
      continue;
    rows += part.job.cases().size();
    shown.push_back(part);
  }
  const wording::WordTable table = live::EstimatesTable(shown);
  view.Markup("estimates", page::WordsHtml(table))
      .TextList("estimates_notes", table.notes)
      .Text("cut", shown.size() < told
                       ? StrCat(shown.size(), " of ", Count(told, "board"))
                       : "");
  return shown.size() < told;
}

std::string ProgressHtml(const std::string& id,
                         const std::vector<live::RunPart>& parts, bool links) {
  return page::WordsHtml(live::ProgressTable(parts),
                         [&](size_t row, std::vector<page::HtmlCell>& cells) {
                           const live::RunPart& part = parts[row];
                           if (links && !part.job.cases().empty())
                             cells[0].address =
                                 RunAddress(id, {{"device", part.device}}) +
                                 "#estimates";
                           cells[1].notes = {page::BriefReason(part.note)};
                           if (cells[1].style.empty()) cells[1].style = "pill";
                         });
}

std::string AboutText(const OpenRun& run, const JobsSeen& jobs) {
  if (run.collector == Collector::kElsewhere) return "Started by " + jobs.owner;
  const v1::RunPlan& plan = run.record.plan();
  return page::Joined(
      {plan.label(), wording::ShortCommit(plan.git_commit(), plan.git_dirty()),
       plan.suite_name(),
       StrCat("started by ", plan.job().owner(), ", ",
              wording::DateText(plan.started_unix_s()))});
}

std::string AsideHtml(const model::LabNow& lab, const v1::RunRecord& record) {
  const std::string& id = record.plan().run_id();
  if (!record.has_finished_unix_s()) {
    if (record.plan().imported())
      return "This run was imported before it had finished.";
    return "This is what is stored so far. " +
           LinkHtml(RunAddress(id), "See the run's progress");
  }
  const std::vector<std::string> back = BoardsLeftBehind(lab, record);
  if (back.empty() || record.plan().imported()) return "";
  return ProseHtml(StrCat(
      "The run ended without ", wording::ListText(back, kMostBoardsNamed),
      ", where its job still is. `boardbench resume ", id, "` collects that."));
}

}  // namespace

std::vector<std::string> BoardsLeftBehind(const model::LabNow& lab,
                                          const v1::RunRecord& record) {
  const JobsSeen jobs = JobsOf(lab, record.plan().run_id());
  std::vector<std::string> back;
  for (const v1::DeviceRecord& device : record.devices()) {
    if (device.has_given_up() && jobs.boards.contains(device.name()))
      back.push_back(device.name());
  }
  return back;
}

Page ProgressPage(const model::LabNow& lab, const OpenRun& run,
                  std::vector<live::RunPart> parts, const std::string& device) {
  const JobsSeen jobs = JobsOf(lab, run.id);
  const bool awaits_word = run.collector == Collector::kNobody &&
                           jobs.boards.empty() &&
                           std::ranges::count(parts, live::Stage::kUnknown,
                                              &live::RunPart::stage) > 0;
  const RunState state =
      awaits_word ? RunState{{"asking"}, "Waiting for word from its boards."}
                  : StateOf(run.id, jobs, run.collector);
  std::stable_partition(parts.begin(), parts.end(), IsLost);
  const std::string down = DownText(parts);
  page::View view;
  const bool cut = AddEstimates(parts, device, view);
  view.Text("id", run.id)
      .Text("about", AboutText(run, jobs))
      .Text("mood", down.empty() ? page::PillOf(state.name.style) : "bad")
      .Text("lead", state.lead + down)
      .Markup("advice", ProseHtml(state.advice))
      .TextList("remarks", RemarksOn(lab, run, parts))
      .Text("so_far", run.collector == Collector::kElsewhere
                          ? ""
                          : RunAddress(run.id, {{"view", "report"}}))
      .Markup("progress", ProgressHtml(run.id, parts, cut))
      .Text("all", device.empty() ? "" : RunAddress(run.id));
  return {.section = Section::kRuns,
          .title = StrCat("(", state.name.text, ") Run ", run.id),
          .main = page::FillTemplate(embedded::kSiteProgress, view),
          .updates_from =
              RunAddress(run.id, {{"view", "progress"}, {"device", device}})};
}

Download DownloadOf(const std::string& format) {
  static const auto* const known = new std::map<std::string, Download>{
      {"csv", {"results.csv", "text/csv", "A row for each result"}},
      {"csv-layers",
       {"layers.csv", "text/csv", "A row for each layer of a model"}},
      {"csv-samples", {"samples.csv", "text/csv", "A row for each sample"}},
      {"gbench",
       {"gbench.json", "application/json", "As Google Benchmark writes it"}},
      {"html", {"report.html", "text/html", "This report, as one file"}},
      {"json",
       {"results.json", "application/json", "Everything, to keep or import"}},
      {"junit", {"junit.xml", "application/xml", "For a CI server"}},
      {"md", {"report.md", "text/markdown", "For a pull request"}},
      {"prometheus",
       {"results.prom", "text/plain", "For the textfile collector"}},
      {"text", {"report.txt", "text/plain", "As a terminal shows it"}}};
  const auto found = known->find(format);
  return found == known->end() ? Download{"results." + format, "text/plain"}
                               : found->second;
}

std::string ReportBarHtml(const model::LabNow& lab, const v1::RunRecord& record,
                          const model::NightVerdict* night) {
  std::string aside = AsideHtml(lab, record);
  if (night != nullptr) {
    aside = StrCat("<b>This night: ", night->outcome, ".</b> ",
                   RemarksHtml(*night), aside.empty() ? "" : "<br>", aside);
  }
  std::vector<page::View> downloads;
  for (const render::Format& format : render::Formats()) {
    if (format.is_folder()) continue;
    const Download download = DownloadOf(format.name);
    downloads.emplace_back()
        .Text("address",
              RunAddress(record.plan().run_id(), {{"format", format.name}}))
        .Text("name", download.file)
        .Text("holds", download.holds);
  }
  page::View view;
  view.List("downloads", std::move(downloads));
  return BarHtml({.section = Section::kRuns,
                  .compare = CompareAddress("", record.plan().run_id()),
                  .tools = page::FillTemplate(embedded::kSiteTools, view),
                  .aside = aside,
                  .mood = night != nullptr ? MoodOf(*night) : ""});
}

}  // namespace boardbench::web
