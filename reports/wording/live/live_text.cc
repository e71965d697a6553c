#include "reports/wording/live/live_text.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/text.h"
#include "reports/wording/live/run_parts.h"

namespace boardbench::live {

wording::WordCell AvailabilityCell(model::Availability availability) {
  switch (availability) {
    case model::Availability::kIdle:
      return {"idle", wording::TextStyle::kGood};
    case model::Availability::kBusy:
      return {"busy"};
    case model::Availability::kReserved:
      return {"reserved"};
    case model::Availability::kUnreachable:
      return {"unreachable", wording::TextStyle::kBad};
    case model::Availability::kRefused:
      return {"refused", wording::TextStyle::kBad};
    case model::Availability::kIncompatible:
      return {"incompatible", wording::TextStyle::kBad};
    case model::Availability::kUnknown:
      break;
  }
  return {"no answer yet", wording::TextStyle::kFaint};
}

wording::WordCell HeatCell(const model::BoardNow& board) {
  const v1::Reading& reading = board.glance.reading();
  const std::string degrees =
      reading.has_max_temp_c() && std::isfinite(reading.max_temp_c())
          ? absl::StrFormat("%.0f °C", reading.max_temp_c())
          : "";
  if (!reading.throttled()) return {degrees};
  return {absl::StrCat(degrees, degrees.empty() ? "" : ", ", "throttled"),
          wording::TextStyle::kBad};
}

std::string WaitText(double seconds) {
  return FormatWait(
      Seconds(seconds > 1 ? std::ceil(std::min(seconds, 1e9)) : 1));
}

std::string JobSummary(const v1::QueuedJob& job) {
  if (job.has_reserved_for_s())
    return absl::StrCat("reserved by ", job.owner(), " for ",
                        WaitText(job.reserved_for_s()));
  std::string text = absl::StrCat("run ", job.id(), " of ", job.owner(), ", ",
                                  Count(job.cases(), "case"));
  if (job.has_remaining_s())
    absl::StrAppend(&text, ", about ", WaitText(job.remaining_s()), " left");
  if (job.has_deadline_in_s())
    absl::StrAppend(&text, ", deadline in ", WaitText(job.deadline_in_s()));
  return text;
}

std::string JobText(const v1::QueuedJob& job, int place) {
  return (job.state() == v1::Progress::FINISHED ? "not collected: "
          : place > 0 ? absl::StrCat("place ", place, " in the queue: ")
          : job.state() == v1::Progress::RUNNING ? "now: "
                                                 : "waiting for the board: ") +
         JobSummary(job);
}

std::vector<wording::AilmentText> Findings(const model::BoardNow& board) {
  if (!board.checkup) return {};
  return wording::DiagnosisTexts(board.checkup->facts(), *board.checkup,
                                 board.checked_unix_s);
}

std::vector<std::string> RunsOnBoards(const model::LabNow& lab) {
  // An id begins with its date, so the newest come first.
  std::set<std::string, std::greater<>> ids;
  for (const model::BoardNow& board : lab.boards) {
    for (const v1::JobGlance& job : board.glance.jobs()) {
      if (!job.job().has_reserved_for_s()) ids.insert(job.job().id());
    }
  }
  return {ids.begin(), ids.end()};
}

wording::WordTable ProgressTable(const model::LabNow& lab,
                                 const std::string& run_id) {
  return ProgressTable(PartsOf(lab, run_id));
}

wording::WordTable EstimatesTable(const model::LabNow& lab,
                                  const std::string& run_id) {
  return EstimatesTable(PartsOf(lab, run_id));
}

}  // namespace boardbench::live
