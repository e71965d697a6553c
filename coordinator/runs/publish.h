// Writes what a run found, where `run` was told to.
#ifndef BOARDBENCH_COORDINATOR_RUNS_PUBLISH_H_
#define BOARDBENCH_COORDINATOR_RUNS_PUBLISH_H_

#include <string>

#include "coordinator/runs/run_options.h"
#include "reports/model/report.h"

namespace boardbench {

// Found out now, not after an hour of measuring.
absl::Status PrepareOutput(const Path& directory);

absl::Status Publish(const Report& report, const std::string& run_id,
                     const FollowOptions& options);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_RUNS_PUBLISH_H_
