// Finds what is to be compared with what.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_MATCHING_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_MATCHING_H_

#include <functional>
#include <map>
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

// Holds one device's samples at a time. A disputed result is not ok.
absl::StatusOr<ObservedRun> ObserveRun(const model::LazyRun& run);

// Matches on device and case id. What neither run could measure is left out,
// unless it failed or its board is down.
model::Changes CompareRuns(const ObservedRun& before, const ObservedRun& after,
                           const PastRuns& past, const model::GateRules& rules);

// Those that were for their device, and that someone asked for.
void ForEachResult(
    const ObservedRun& run,
    const std::function<void(const std::string& device, const v1::Case&,
                             const model::ObservedResult&)>& visit);

// Results of any earlier runs, by device and case id.
using Precedents = std::map<std::pair<std::string, std::string>,
                            std::pair<v1::Case, model::ObservedResult>>;

// As CompareRuns, but a precedent that `after` has no case for is left out. The
// old run is the newest of the others'.
model::Changes CompareWithPrecedents(const Precedents& precedents,
                                     const ObservedRun& after,
                                     const PastRuns& past,
                                     const model::GateRules& rules);

bool HasVariants(const v1::Job& job);

// Each case that is `against` another, paired by block. The report must be of
// one run.
model::Changes CompareVariants(const model::Report& report,
                               const model::GateRules& rules);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_MATCHING_H_
