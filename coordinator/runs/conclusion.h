// What `run` and `resume` make of a run that has ended.
#ifndef BOARDBENCH_COORDINATOR_RUNS_CONCLUSION_H_
#define BOARDBENCH_COORDINATOR_RUNS_CONCLUSION_H_

#include <set>
#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/runs/run_options.h"
#include "proto/record.pb.h"

namespace boardbench::runs {

// The names of those of a run's devices that `--require` selects.
absl::StatusOr<std::set<std::string>> RequiredDevices(
    const std::vector<fleet::Device>& devices,
    const std::vector<std::string>& selectors);

// Whether the baseline and the gate suit the run. Found out now, not after an
// hour of measuring.
absl::Status CheckConclusion(const FollowOptions& options, const v1::Job& job,
                             const std::vector<fleet::Device>& devices);

// Writes the reports, or for a detached run says how to collect it.
console::CommandResult Conclude(const lab::Lab& lab,
                                const v1::RunRecord& record,
                                const std::set<std::string>& required,
                                const FollowOptions& options);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_CONCLUSION_H_
