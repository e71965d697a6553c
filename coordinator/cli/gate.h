// The gate's flags and exit codes, for `compare`, `run` and `resume`.
#ifndef BOARDBENCH_COORDINATOR_CLI_GATE_H_
#define BOARDBENCH_COORDINATOR_CLI_GATE_H_

#include "coordinator/cli/commands.h"
#include "proto/job.pb.h"

namespace boardbench {

struct Report;

// Found out now, not after an hour of measuring.
absl::Status CheckGate(const RunOptions& options, const v1::Job& job);

// Prints the verdicts on a run's paired variants, if a gate was asked for.
CommandResult GateVariants(const Report& report, const RunOptions& options);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_GATE_H_
