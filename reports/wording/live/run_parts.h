// Where each board stands with one run.
#ifndef BOARDBENCH_REPORTS_WORDING_LIVE_RUN_PARTS_H_
#define BOARDBENCH_REPORTS_WORDING_LIVE_RUN_PARTS_H_

#include <string>
#include <vector>

#include "reports/model/lab_now.h"
#include "reports/wording/tables.h"

namespace boardbench::live {

enum class Stage {
  // The board tells these.
  kQueued,
  kWaiting,
  kRunning,
  kFinished,
  // These take the store, or an earlier look.
  kUnknown,
  kStarting,
  kCollected,
  // Another lab's, on `local`, which may or may not be collected.
  kEnded,
  kDown,
  // Nobody works on it, and not all is collected.
  kStopped,
};

struct RunPart {
  std::string device;
  Stage stage = Stage::kUnknown;
  // The jobs ahead of it.
  int place = 0;
  // What it waits for, or why it is down or has stopped.
  std::string note;
  v1::JobGlance job;
  wording::WordCell heat;
};

// Of the boards that have the run.
std::vector<RunPart> PartsOf(const model::LabNow& lab,
                             const std::string& run_id);

// For scripts: "queued", "collected".
std::string StageName(Stage stage);
// "place 2 in the queue", "to be collected".
wording::WordCell StageCell(const RunPart& part);

// As in live_text.h. The columns that matter least come last, and the notes of
// the first are the parts'.
wording::WordTable ProgressTable(const std::vector<RunPart>& parts);
wording::WordTable EstimatesTable(const std::vector<RunPart>& parts);

// A row of each as a line of its own, without the device.
std::string ProgressLine(const RunPart& part);
std::string EstimateLine(const v1::CaseGlance& one);

}  // namespace boardbench::live

#endif  // BOARDBENCH_REPORTS_WORDING_LIVE_RUN_PARTS_H_
