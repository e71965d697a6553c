// Who runs what, and when.
#ifndef BOARDBENCH_COORDINATOR_RUNS_RUN_IDENTITY_H_
#define BOARDBENCH_COORDINATOR_RUNS_RUN_IDENTITY_H_

#include <string>

#include "absl/status/status.h"
#include "coordinator/runs/run_options.h"
#include "coordinator/suite/suite.h"
#include "proto/record.pb.h"

namespace boardbench::runs {

// InvalidArgument for a label that could not name its run.
absl::Status CheckLabel(const std::string& label);

// Makes the plan's job this run's.
v1::RunPlan NameRun(const suite::Suite& suite, const RunOptions& options,
                    v1::Job& job);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_RUN_IDENTITY_H_
