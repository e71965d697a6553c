// Finds what is to be compared with what.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_MATCHING_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_MATCHING_H_

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/record.pb.h"
#include "reports/model/changes.h"
#include "reports/model/lazy_run.h"
#include "reports/model/report.h"

namespace boardbench::gate {

// Stored runs of a case on a device, oldest first.
using PastRuns =
    std::function<std::vector<model::Observation>(const model::SeriesKey&)>;

// A run without its samples.
struct ObservedRun {
  v1::RunPlan plan;
  // Each device's name and results.
  std::vector<std::pair<std::string, std::vector<model::ObservedResult>>>
      devices;
};

// Holds one device's samples at a time.
absl::StatusOr<ObservedRun> ObserveRun(const model::LazyRun& run);

// Matches on device and case id. What neither run could measure is left out,
// unless it failed or its board is down.
model::Changes CompareRuns(const ObservedRun& before, const ObservedRun& after,
                           const PastRuns& past, const model::GateRules& rules);

bool HasVariants(const v1::Job& job);

// Each case that is `against` another, paired by block. The report must be of
// one run.
model::Changes CompareVariants(const model::Report& report,
                               const model::GateRules& rules);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_MATCHING_H_
