// Writes what a run found, where `run` was told to.
#ifndef BOARDBENCH_COORDINATOR_CLI_PUBLISH_H_
#define BOARDBENCH_COORDINATOR_CLI_PUBLISH_H_

#include <string>
#include <vector>

#include "coordinator/cli/commands.h"
#include "reports/model/report.h"

namespace boardbench {

// Found out now, not after an hour of measuring.
absl::Status PrepareOutput(const Path& directory);

absl::Status CheckBaseline(const std::string& baseline,
                           const std::vector<Device>& devices);

absl::Status Publish(const Report& report, const std::string& run_id,
                     const RunOptions& options);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_PUBLISH_H_
