// Starts a run, and follows it to its end.
#ifndef BOARDBENCH_COORDINATOR_RUNS_START_H_
#define BOARDBENCH_COORDINATOR_RUNS_START_H_

#include <functional>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/runs/run_options.h"
#include "proto/record.pb.h"

namespace boardbench::runs {

// `announce` learns of the run before the store or any device does.
console::CommandResult StartRun(
    const lab::Lab& lab, RunOptions options,
    const std::function<absl::Status(const v1::RunPlan&)>& announce = nullptr);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_START_H_
