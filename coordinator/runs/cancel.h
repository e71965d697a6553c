// Ends a run's jobs, or every job on some devices.
#ifndef BOARDBENCH_COORDINATOR_RUNS_CANCEL_H_
#define BOARDBENCH_COORDINATOR_RUNS_CANCEL_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::runs {

// Ends a run's jobs, the latest's if `run` is empty. With `on` and no run, it
// ends every job on those devices. `discard` deletes a finished job's results
// from them.
console::CommandResult CancelJobs(const lab::Lab& lab, const std::string& run,
                                  const std::vector<std::string>& on,
                                  bool discard);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_CANCEL_H_
