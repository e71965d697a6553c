// Writes what a run found, where `run` was told to.
#ifndef BOARDBENCH_COORDINATOR_RUNS_PUBLISH_H_
#define BOARDBENCH_COORDINATOR_RUNS_PUBLISH_H_

#include <string>

#include "coordinator/lab/lab.h"
#include "coordinator/runs/run_options.h"
#include "reports/model/report.h"

namespace boardbench::runs {

// Found out now, not after an hour of measuring.
absl::Status PrepareOutput(const os::Path& directory);

absl::Status Publish(const lab::Lab& lab, const model::Report& report,
                     const std::string& run_id, const FollowOptions& options);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_PUBLISH_H_
