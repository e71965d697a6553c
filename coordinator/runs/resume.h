// Takes up a run that was detached or interrupted.
#ifndef BOARDBENCH_COORDINATOR_RUNS_RESUME_H_
#define BOARDBENCH_COORDINATOR_RUNS_RESUME_H_

#include <string>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/runs/run_options.h"

namespace boardbench::runs {

// `run` is empty for the latest one with something left to collect.
console::CommandResult ResumeRun(const lab::Lab& lab, const std::string& run,
                                 FollowOptions options);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_RESUME_H_
