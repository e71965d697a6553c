// The boards now, the runs in progress, and the latest runs.
#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "reports/render/page/cells.h"
#include "reports/render/web/addresses.h"
#include "reports/render/web/nights.h"
#include "reports/render/web/pages.h"
#include "reports/wording/live/live_text.h"
#include "reports/wording/wording.h"

namespace boardbench::embedded {
extern const std::string_view kSiteLab;
}  // namespace boardbench::embedded

namespace boardbench::web {
namespace {

using absl::StrAppend;
using absl::StrCat;
using page::HtmlCell;

constexpr size_t kBoardsUnfolded = 12;
// If they are in trouble.
constexpr size_t kMostBoardsUnfolded = 40;
constexpr size_t kMostJobsOfBoard = 4;
constexpr size_t kMostNamedDown = 3;

enum class Concern { kDown, kAiling, kAtWork, kNone };

struct BoardLine {
  const model::BoardNow* board;
  wording::WordCell state;
  wording::WordCell heat;
  std::vector<wording::AilmentText> findings;
  Concern concern = Concern::kNone;
};

BoardLine LineOf(const model::BoardNow& board) {
  BoardLine line{&board, live::AvailabilityCell(board.availability),
                 live::HeatCell(board), live::Findings(board)};
  if (board.availability == model::Availability::kUnknown) return line;
  if (!board.is_up()) {
    line.concern = Concern::kDown;
  } else if (line.heat.style == wording::TextStyle::kBad ||
             line.heat.style == wording::TextStyle::kWarning ||
             std::ranges::any_of(line.findings,
                                 &wording::AilmentText::serious)) {
    line.concern = Concern::kAiling;
  } else if (board.availability != model::Availability::kIdle) {
    line.concern = Concern::kAtWork;
  }
  return line;
}

HtmlCell WorkCell(const model::BoardNow& board) {
  if (!board.is_up()) {
    return {.text = board.reason,
            .notes = {board.answered_unix_s
                          ? "Last answered " +
                                wording::DateText(*board.answered_unix_s)
                          : ""}};
  }
  std::string items;
  if (!board.board_holder.empty()) {
    StrAppend(&items, "<li>Held through another agent by ",
              charts::Escape(board.board_holder));
  }
  const size_t jobs = board.glance.jobs().size();
  const size_t shown = std::min(jobs, kMostJobsOfBoard);
  for (int place = 0; std::cmp_less(place, shown); ++place) {
    const v1::QueuedJob& job = board.glance.jobs(place).job();
    std::string html = charts::Escape(live::JobText(job, place));
    const std::string id = charts::Escape(job.id());
    if (const size_t at = html.find("run " + id);
        at != std::string::npos && !job.has_reserved_for_s())
      html.replace(html.find(' ', at) + 1, id.size(),
                   LinkHtml(RunAddress(job.id()), job.id()));
    StrAppend(&items, "<li>", html);
  }
  if (items.empty()) return {.text = "no job", .style = "absent"};
  return {
      .notes = {jobs > shown ? "and " + Count(jobs - shown, "more job") : ""},
      .markup = StrCat("<ul>", items, "</ul>")};
}

HtmlCell DoctorCell(const BoardLine& line) {
  if (!line.board->is_up()) return {};
  if (line.findings.empty()) {
    if (line.board->checkup)
      return {.text = "nothing found", .style = "absent"};
    return {.text = "not checked yet",
            .style = "absent",
            .hint = "The doctor waits until the board is idle."};
  }
  const wording::AilmentText& first = line.findings.front();
  std::string html = StrCat(
      "<details id=\"doctor-", Encoded(line.board->name), "\"><summary>",
      "<span class=\"tag ", first.serious ? "bad" : "warn", "\">",
      Count(line.findings.size(), "finding"), "</span> <span class=\"first\">",
      charts::Escape(first.what), "</span>");
  html += "</summary><ul>";
  for (const wording::AilmentText& finding : line.findings) {
    StrAppend(&html, "<li>",
              ProseHtml(StrCat(line.board->name, " ", finding.what, ".")));
    if (!finding.command.empty())
      StrAppend(&html, "<pre class=\"code\">", charts::Escape(finding.command),
                "</pre>");
  }
  if (line.board->checked_unix_s) {
    StrAppend(&html, "<li><small>Checked ",
              wording::DateText(*line.board->checked_unix_s), "</small>");
  }
  return {.markup = html + "</ul></details>"};
}

std::string BoardsHtml(const std::vector<BoardLine>& lines) {
  page::HtmlTable table("stacks boards",
                        {{"Board"},
                         {.text = "State", .style = "state"},
                         {.text = "Heat", .style = "heat"},
                         {.text = "Now", .style = "wide"},
                         {.text = "Doctor", .style = "wide doctor"}});
  for (const BoardLine& line : lines) {
    const std::string pill = page::PillOf(line.state.style);
    table.Add({{.text = line.board->name,
                .notes = {absl::StrJoin(line.board->tags, ", ")},
                .hint = page::Joined(
                    {line.board->address, line.board->agent_version})},
               {.text = line.state.text, .style = pill.empty() ? "pill" : pill},
               {.text = line.heat.text, .style = page::PillOf(line.heat.style)},
               WorkCell(*line.board),
               DoctorCell(line)});
  }
  return table.Html();
}

std::string LeadText(const std::vector<BoardLine>& lines, size_t down) {
  const size_t up = std::ranges::count_if(
      lines, [](const BoardLine& line) { return line.board->is_up(); });
  if (down > 0) {
    std::vector<std::string> names;
    for (size_t i = 0; i < down; ++i) names.push_back(lines[i].board->name);
    return StrCat(down, " of ", Count(lines.size(), "board"),
                  down == 1 ? " is" : " are",
                  " down: ", wording::ListText(names, kMostNamedDown), ".");
  }
  if (up < lines.size())
    return StrCat("Waiting for ", Count(lines.size() - up, "board"),
                  " to answer.");
  return up == 1 ? "The one board is up."
                 : StrCat("All ", up, " boards are up.");
}

// Returns the start of the page's title. Those in trouble must come first.
std::string AddVerdict(const model::LabNow& lab,
                       const std::vector<model::NightVerdict>& nights,
                       const std::vector<BoardLine>& lines, page::View& view) {
  const size_t down =
      std::ranges::count(lines, Concern::kDown, &BoardLine::concern);
  const size_t ailing =
      std::ranges::count(lines, Concern::kAiling, &BoardLine::concern);
  // `local` alone has no address.
  const bool no_fleet = std::ranges::all_of(lab.boards, &std::string::empty,
                                            &model::BoardNow::address);
  std::string lead = !lab.trouble.empty() ? "The fleet cannot be asked."
                     : no_fleet ? "This lab has no boards but this machine."
                                : LeadText(lines, down);
  if (ailing > 0 && !no_fleet)
    StrAppend(&lead, " ", Count(ailing, down > 0 ? "other board" : "board"),
              ailing == 1 ? " needs" : " need", " a look.");
  std::vector<std::string> bad_nights;
  for (const model::NightVerdict& night : nights) {
    if (!night.good) bad_nights.push_back("“" + night.label + "”");
  }
  if (!bad_nights.empty())
    StrAppend(&lead, " The last night of ",
              wording::ListText(bad_nights, kMostNamedDown), " did not pass.");
  std::map<model::Availability, size_t> states;
  for (const BoardLine& line : lines) ++states[line.board->availability];
  std::vector<page::View> counts;
  for (const auto& [availability, count] : states) {
    const wording::WordCell state = live::AvailabilityCell(availability);
    counts.emplace_back()
        .Text("kind", page::PillOf(state.style))
        .Text("count", StrCat(count, " ", state.text));
  }
  view.Text("lead", lead)
      .Flag("no_boards", no_fleet && lab.trouble.empty())
      .Text("mood", down > 0 || !lab.trouble.empty()    ? "bad"
                    : ailing > 0 || !bad_nights.empty() ? "warn"
                                                        : "")
      .List("counts", std::move(counts));
  return down > 0 ? StrCat("(", down, " down) ") : "";
}

void AddBoards(std::vector<BoardLine> lines, const std::string& filter,
               page::View& view) {
  view.Flag("any_board", !lines.empty())
      .Flag("filterable", lines.size() > kBoardsUnfolded || !filter.empty())
      .Text("filter", filter);
  std::erase_if(lines, [&](const BoardLine& line) {
    return !HasWords(StrCat(line.board->name, " ", line.state.text,
                            line.concern == Concern::kDown ? " down " : " ",
                            absl::StrJoin(line.board->tags, " ")),
                     filter);
  });
  const size_t troubled = std::ranges::count_if(
      lines,
      [](const BoardLine& line) { return line.concern <= Concern::kAiling; });
  const auto fold =
      lines.begin() + static_cast<std::ptrdiff_t>(std::min(
                          lines.size(), std::clamp(troubled, kBoardsUnfolded,
                                                   kMostBoardsUnfolded)));
  view.Markup("boards", BoardsHtml({lines.begin(), fold}))
      .Markup("rest", BoardsHtml({fold, lines.end()}))
      .Text("rest_count",
            Count(lines.end() - fold, "more board") +
                (troubled > kMostBoardsUnfolded
                     ? StrCat(", ", troubled - kMostBoardsUnfolded,
                              " of them in trouble")
                     : ""));
}

std::string OpenRunsHtml(const model::LabNow& lab,
                         const std::vector<OpenRun>& runs) {
  page::HtmlTable table("stacks", {{"Run"},
                                   {"State"},
                                   {"Whose"},
                                   {"Boards"},
                                   page::NumberHeading("Time left")});
  for (const OpenRun& run : runs) {
    const JobsSeen jobs = JobsOf(lab, run.id);
    const wording::WordCell state = StateOf(run.id, jobs, run.collector).name;
    const v1::RunPlan& plan = run.record.plan();
    table.Add(
        {{.text = run.id,
          .notes = {run.collector == Collector::kElsewhere
                        ? "not in this lab's store"
                        : page::Joined({plan.label(), plan.suite_name()})},
          .address = RunAddress(run.id)},
         {.text = state.text, .style = "pill " + page::PillOf(state.style)},
         {jobs.owner.empty() ? plan.job().owner() : jobs.owner},
         {JobCountsText(jobs)},
         {jobs.left ? live::WaitText(jobs.left->count()) : ""}});
  }
  return table.Html();
}

}  // namespace

bool HasWords(const std::string& text, const std::string& words) {
  const std::string lower = absl::AsciiStrToLower(text);
  const std::vector<std::string> wanted =
      absl::StrSplit(absl::AsciiStrToLower(words), ' ', absl::SkipEmpty());
  return std::ranges::all_of(wanted, [&](const std::string& word) {
    return lower.find(word) != std::string::npos;
  });
}

Page LabPage(const model::LabNow& lab, const LabOverview& overview) {
  std::vector<BoardLine> lines;
  lines.reserve(lab.boards.size());
  for (const model::BoardNow& board : lab.boards)
    lines.push_back(LineOf(board));
  std::ranges::stable_sort(lines, {}, &BoardLine::concern);
  page::View view;
  const std::string alarm = AddVerdict(lab, overview.nights, lines, view);
  AddBoards(std::move(lines), overview.filter, view);
  std::vector<page::View> troubles;
  troubles.reserve(overview.troubles.size());
  for (const std::string& trouble : overview.troubles)
    troubles.emplace_back().Markup("trouble", ProseHtml(trouble));
  view.List("troubles", std::move(troubles))
      .Markup("open", OpenRunsHtml(lab, overview.open))
      .Text("open_left_out", overview.open_left_out > 0
                                 ? Count(overview.open_left_out, "more run")
                                 : "")
      .Markup("nights", NightsHtml(overview.nights))
      .Markup("latest", RunsHtml(lab, overview.latest, /*picks=*/false));
  return {.section = Section::kBoards,
          .title = alarm + "Boards",
          .main = page::FillTemplate(embedded::kSiteLab, view),
          .updates_from = Address("/", {{"q", overview.filter}})};
}

}  // namespace boardbench::web
