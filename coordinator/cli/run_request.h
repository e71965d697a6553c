// What `run` was asked to do.
#ifndef BOARDBENCH_COORDINATOR_CLI_RUN_REQUEST_H_
#define BOARDBENCH_COORDINATOR_CLI_RUN_REQUEST_H_

#include <set>
#include <string>
#include <vector>

#include "coordinator/cli/commands.h"
#include "coordinator/plan/plan.h"

namespace boardbench {

// Everything that the user asked for, checked before anything runs.
struct Request {
  Suite suite;
  Plan plan;
  std::vector<Device> devices;
  std::set<std::string> required;
};

// The names of those of a run's devices that `--require` selects.
absl::StatusOr<std::set<std::string>> RequiredDevices(
    const std::vector<Device>& devices,
    const std::vector<std::string>& selectors);

absl::StatusOr<Request> ReadRequest(const Lab& lab, const RunOptions& options);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_RUN_REQUEST_H_
