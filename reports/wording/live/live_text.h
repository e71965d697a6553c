// The boards and their jobs at this moment, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_LIVE_LIVE_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_LIVE_LIVE_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/lab_now.h"
#include "reports/wording/ailment_text.h"
#include "reports/wording/tables.h"

namespace boardbench::live {

// "idle", "busy", "unreachable".
wording::WordCell AvailabilityCell(model::Availability availability);

// "61 °C", "83 °C, throttled". Empty if the board does not tell.
wording::WordCell HeatCell(const model::BoardNow& board);

// "2 min 5 s": whole seconds, and at least one.
std::string WaitText(double seconds);

// "run ID of ann, 3 cases, about 5 s left", "reserved by ann for 1 h".
std::string JobSummary(const v1::QueuedJob& job);

// One line on a job that has `place` jobs ahead of it.
std::string JobText(const v1::QueuedJob& job, int place);

// What `doctor` says, the serious first. Empty without a checkup, too.
std::vector<wording::AilmentText> Findings(const model::BoardNow& board);

// The ids of the runs that some board has, be it queued, running, or finished
// and not collected.
std::vector<std::string> RunsOnBoards(const model::LabNow& lab);

// Of one of those: a row for each of its boards, with its case, place in the
// queue, time left and heat.
wording::WordTable ProgressTable(const model::LabNow& lab,
                                 const std::string& run_id);
// And a row for each case on each board, with its estimate so far.
wording::WordTable EstimatesTable(const model::LabNow& lab,
                                  const std::string& run_id);

}  // namespace boardbench::live

#endif  // BOARDBENCH_REPORTS_WORDING_LIVE_LIVE_TEXT_H_
