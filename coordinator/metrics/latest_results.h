// The latest result of each case on each device, from the store.
#ifndef BOARDBENCH_COORDINATOR_METRICS_LATEST_RESULTS_H_
#define BOARDBENCH_COORDINATOR_METRICS_LATEST_RESULTS_H_

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "coordinator/store/series_table.h"
#include "reports/render/prometheus/samples.h"

namespace boardbench::metrics {

struct LatestResults {
  std::vector<prometheus::ResultSample> samples;
  // For want of room, not for their age.
  size_t left_out = 0;
};

// Without those that the lab has gone on for 30 days without measuring.
absl::StatusOr<LatestResults> LoadLatestResults(const store::SeriesTable& table,
                                                absl::Time now);

}  // namespace boardbench::metrics

#endif  // BOARDBENCH_COORDINATOR_METRICS_LATEST_RESULTS_H_
