// One round of one case, from its request to its report.
#ifndef BOARDBENCH_WORKLOADS_RUNNER_ROUND_H_
#define BOARDBENCH_WORKLOADS_RUNNER_ROUND_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "common/base/clock.h"
#include "proto/runner.pb.h"
#include "workloads/backends/backend.h"

namespace boardbench::runner {

// By the name that the catalog uses.
using Backends =
    std::map<std::string, std::function<std::unique_ptr<backends::Backend>()>>;

using Tell = std::function<absl::Status(const v1::RoundReport&)>;

// Whatever goes wrong is the report's outcome. Leaves started_at_s to main().
// A load gives `tell` a report once it is at work, and returns only if it
// fails.
v1::RoundReport RunRound(const v1::RoundRequest& request,
                         const Backends& backends, const Clock& clock,
                         const Tell& tell = nullptr);

}  // namespace boardbench::runner

#endif  // BOARDBENCH_WORKLOADS_RUNNER_ROUND_H_
