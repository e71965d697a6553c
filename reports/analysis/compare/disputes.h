// Keeps a result that others contradict out of the gate and of history.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_DISPUTES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_DISPUTES_H_

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "reports/model/lazy_run.h"
#include "reports/model/observation.h"
#include "reports/model/report.h"

namespace boardbench::compare {

// What such a result counts as: `wrong` if it is outvoted, else `failed`.
struct Rejection {
  v1::CaseStatus status = v1::CASE_WRONG;
  model::Reason reason;
};

// The result must be disputed.
Rejection RejectionOf(const model::Result& result);

// Observes a run one device at a time, knowing what the others answered.
class RunObserver {
 public:
  // Loads the devices, on this thread, only if the run has a language model.
  // The run must outlive the observer.
  static absl::StatusOr<RunObserver> Of(const model::LazyRun& run);

  // As measure::Observe.
  absl::StatusOr<std::vector<model::ObservedResult>> Observe(int device) const;

 private:
  explicit RunObserver(const model::LazyRun& run) : run_(&run) {}

  const model::LazyRun* run_;
  // By the places of the device and the case.
  std::map<std::pair<size_t, size_t>, Rejection> rejections_;
};

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_DISPUTES_H_
