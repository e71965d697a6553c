// The workloads and their parameters, as `boardbench workloads` lists them.
#ifndef BOARDBENCH_COORDINATOR_SUITE_WORKLOAD_LIST_H_
#define BOARDBENCH_COORDINATOR_SUITE_WORKLOAD_LIST_H_

#include <string>

#include "absl/status/statusor.h"

namespace boardbench::suite {

// All of them if `name` is empty.
absl::StatusOr<std::string> ListWorkloads(const std::string& name, bool json);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_WORKLOAD_LIST_H_
