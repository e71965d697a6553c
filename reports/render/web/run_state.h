// Where a run stands, from what the store and the boards tell of it.
#ifndef BOARDBENCH_REPORTS_RENDER_WEB_RUN_STATE_H_
#define BOARDBENCH_REPORTS_RENDER_WEB_RUN_STATE_H_

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "common/base/clock.h"
#include "reports/model/lab_now.h"
#include "reports/wording/tables.h"

namespace boardbench::web {

// A run's jobs on the boards that answer.
struct JobsSeen {
  bool at_work() const { return running + queued > 0; }

  std::set<std::string> boards;
  size_t running = 0;
  size_t queued = 0;
  size_t finished = 0;
  std::string owner;
  // On its slowest board. Absent while a job waits for its turn.
  std::optional<Seconds> left;
};
JobsSeen JobsOf(const model::LabNow& lab, const std::string& run_id);

// "2 running, 1 queued".
std::string JobCountsText(const JobsSeen& jobs);

// Who collects a run's results.
enum class Collector {
  // A coordinator that uses this lab's store.
  kHere,
  // The run is in the store, and was detached or lost its coordinator.
  kNobody,
  // It is not in the store.
  kElsewhere,
};

struct RunState {
  // "running", "waits for resume".
  wording::WordCell name;
  std::string lead;
  // With commands between backticks.
  std::string advice;
};
RunState StateOf(const std::string& run_id, const JobsSeen& jobs,
                 Collector collector);

}  // namespace boardbench::web

#endif  // BOARDBENCH_REPORTS_RENDER_WEB_RUN_STATE_H_
