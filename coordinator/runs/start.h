// Starts a run, and follows it to its end.
#ifndef BOARDBENCH_COORDINATOR_RUNS_START_H_
#define BOARDBENCH_COORDINATOR_RUNS_START_H_

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/runs/run_options.h"

namespace boardbench::runs {

console::CommandResult StartRun(const lab::Lab& lab, RunOptions options);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_START_H_
