#include "reports/wording/live/run_parts.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/model/report.h"
#include "reports/wording/live/live_text.h"
#include "reports/wording/wording.h"

namespace boardbench::live {
namespace {

using wording::TextStyle;

Stage StageOf(v1::Progress::State state) {
  switch (state) {
    case v1::Progress::RUNNING:
      return Stage::kRunning;
    case v1::Progress::WAITING_FOR_BOARD:
      return Stage::kWaiting;
    case v1::Progress::FINISHED:
      return Stage::kFinished;
    default:
      return Stage::kQueued;
  }
}

// What a job that has not begun waits for.
std::string Hindrance(const model::BoardNow& board, int place) {
  if (!board.board_holder.empty())
    return "another agent on its host is measuring for " + board.board_holder;
  if (place == 0) return "";
  const v1::QueuedJob& first = board.glance.jobs(0).job();
  return (first.has_reserved_for_s() ? "" : "behind ") + JobSummary(first);
}

bool HasEnded(const v1::CaseGlance& one) {
  return !model::IsPending(one.status());
}

// "3/12". Empty unless the board told of every case.
std::string CasesDone(const v1::JobGlance& job) {
  if (job.cases().empty() || std::cmp_less(job.cases_size(), job.job().cases()))
    return "";
  return absl::StrCat(std::ranges::count_if(job.cases(), HasEnded), "/",
                      job.cases_size());
}

std::string TimeLeft(const RunPart& part) {
  return part.stage == Stage::kRunning && part.job.job().has_remaining_s()
             ? WaitText(part.job.job().remaining_s())
             : "";
}

std::string LabelOf(const v1::CaseGlance& one) {
  return one.label().empty() ? one.case_id() : one.label();
}

std::string CaseInHand(const RunPart& part) {
  if (part.stage != Stage::kRunning) return "";
  for (const v1::CaseGlance& one : part.job.cases()) {
    if (one.case_id() == part.job.case_id()) return LabelOf(one);
  }
  return part.job.case_id();
}

stats::Estimate EstimateOf(const v1::CaseGlance& one) {
  stats::Estimate time{one.median_s()};
  if (one.has_low_s() && one.has_high_s())
    time.interval = {one.low_s(), one.high_s()};
  return time;
}

TextStyle StyleOf(v1::CaseStatus status) {
  switch (status) {
    case v1::CASE_OK:
      return TextStyle::kGood;
    case v1::CASE_RUNNING:
      return TextStyle::kPlain;
    case v1::CASE_QUEUED:
    case v1::CASE_UNSUPPORTED:
      return TextStyle::kFaint;
    case v1::CASE_CANCELLED:
      return TextStyle::kWarning;
    default:
      return TextStyle::kBad;
  }
}

std::string FirstLine(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

std::vector<wording::WordCell> EstimateRow(const RunPart& part,
                                           const v1::CaseGlance& one) {
  const stats::Estimate time = EstimateOf(one);
  const bool known = one.has_median_s();
  // What was last heard of a case may no longer hold.
  const bool stale = part.stage > Stage::kFinished && !HasEnded(one);
  return {{part.device},
          {LabelOf(one)},
          stale ? wording::WordCell{"as last seen", TextStyle::kFaint}
                : wording::WordCell{wording::StatusName(one.status()),
                                    StyleOf(one.status())},
          {known ? FormatTime(Seconds(time.value)) : ""},
          {known ? wording::HalfWidthText(time) : ""},
          {one.rounds() > 0 ? absl::StrCat(one.rounds()) : ""},
          {known ? wording::TimeIntervalText(time) : ""},
          {FirstLine(one.reason()), TextStyle::kFaint}};
}

}  // namespace

std::vector<RunPart> PartsOf(const model::LabNow& lab,
                             const std::string& run_id) {
  std::vector<RunPart> parts;
  for (const model::BoardNow& board : lab.boards) {
    const auto& jobs = board.glance.jobs();
    const auto own = std::ranges::find(
        jobs, run_id, [](const v1::JobGlance& job) { return job.job().id(); });
    if (own == jobs.end()) continue;
    RunPart& part =
        parts.emplace_back(RunPart{.device = board.name,
                                   .stage = StageOf(own->job().state()),
                                   .job = *own,
                                   .heat = HeatCell(board)});
    if (part.stage > Stage::kWaiting) continue;
    part.place = static_cast<int>(own - jobs.begin());
    part.note = Hindrance(board, part.place);
  }
  return parts;
}

std::string StageName(Stage stage) {
  constexpr std::array kNames = {
      "queued",   "waiting_for_board", "running", "finished", "unknown",
      "starting", "collected",         "ended",   "down",     "stopped"};
  return kNames[static_cast<size_t>(stage)];
}

wording::WordCell StageCell(const RunPart& part) {
  if (part.place > 0)
    return {absl::StrCat("place ", part.place, " in the queue")};
  switch (part.stage) {
    case Stage::kWaiting:
      return {"waiting for the board"};
    case Stage::kFinished:
      return {"to be collected", TextStyle::kGood};
    case Stage::kUnknown:
      return {"no answer yet", TextStyle::kFaint};
    case Stage::kCollected:
      return {"collected", TextStyle::kGood};
    case Stage::kDown:
      return {"down", TextStyle::kBad};
    case Stage::kStopped:
      return {"stopped", TextStyle::kWarning};
    default:
      return {StageName(part.stage)};
  }
}

wording::WordTable ProgressTable(const std::vector<RunPart>& parts) {
  wording::WordTable table{
      .header = {"device", "state", "time left", "heat", "done", "case"},
      .numbers = {4}};
  for (const RunPart& part : parts) {
    table.rows.push_back({{part.device},
                          StageCell(part),
                          {TimeLeft(part)},
                          part.heat,
                          {CasesDone(part.job)},
                          {CaseInHand(part)}});
    if (!part.note.empty())
      table.notes.push_back(absl::StrCat(part.device, ": ", part.note));
  }
  return table;
}

wording::WordTable EstimatesTable(const std::vector<RunPart>& parts) {
  wording::WordTable table{.header = {"device", "case", "status", "median", "±",
                                      "rounds", "95% interval", "reason"},
                           .numbers = {3, 4, 5}};
  size_t untold = 0;
  for (const RunPart& part : parts) {
    for (const v1::CaseGlance& one : part.job.cases())
      table.rows.push_back(EstimateRow(part, one));
    const size_t told = part.job.cases_size();
    untold += std::max<size_t>(part.job.job().cases(), told) - told;
  }
  if (untold > 0) {
    table.notes.push_back(absl::StrCat("Not shown: ", Count(untold, "case"),
                                       ", which the report will have."));
  }
  return table;
}

std::string ProgressLine(const RunPart& part) {
  std::vector<std::string> items;
  const auto add = [&](const char* before, const std::string& text,
                       const char* after) {
    if (!text.empty()) items.push_back(before + text + after);
  };
  add("", StageCell(part).text, "");
  if (part.stage == Stage::kRunning) {
    add("", CasesDone(part.job), " cases done");
    add("at ", CaseInHand(part), "");
    add("about ", TimeLeft(part), " left");
  }
  add("", part.heat.text, "");
  return absl::StrCat(absl::StrJoin(items, ", "), part.note.empty() ? "" : "; ",
                      part.note);
}

std::string EstimateLine(const v1::CaseGlance& one) {
  std::string line =
      absl::StrCat(LabelOf(one), ": ", wording::StatusName(one.status()));
  if (one.has_median_s()) {
    absl::StrAppend(&line, ", ", FormatTime(Seconds(one.median_s())), " (",
                    wording::TimeIntervalText(EstimateOf(one)), ") from ",
                    Count(one.rounds(), "round"));
  }
  if (!one.reason().empty())
    absl::StrAppend(&line, "; ", FirstLine(one.reason()));
  return line;
}

}  // namespace boardbench::live
