// From one device's events to its results.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_DEVICE_RESULTS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_DEVICE_RESULTS_H_

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "reports/model/lazy_run.h"
#include "reports/model/report.h"

namespace boardbench::measure {

struct DeviceResults {
  model::ReportedDevice device;
  // One for each of the report's cases.
  std::vector<model::Result> results;
};

// Of the report it needs the runs, the cases, and the device's name and run.
// Given `reload`, the results fetch their rounds through it instead of holding
// them.
absl::StatusOr<DeviceResults> ResultsOf(const model::Report& report,
                                        size_t device,
                                        model::PackedDevice loaded,
                                        model::LoadDevice reload);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_DEVICE_RESULTS_H_
