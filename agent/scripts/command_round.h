// One round of a user's command.
#ifndef BOARDBENCH_AGENT_SCRIPTS_COMMAND_ROUND_H_
#define BOARDBENCH_AGENT_SCRIPTS_COMMAND_ROUND_H_

#include "absl/functional/function_ref.h"
#include "agent/process/interrupt.h"
#include "agent/rounds/placement.h"
#include "agent/rounds/round_result.h"
#include "agent/scripts/launcher.h"

namespace boardbench::scripts {

// A sample is one run. A program that gives samples of its own, as Google
// Benchmark JSON or in the runner protocol, runs once. `on_run` is called
// before each run, after its `prepare`.
rounds::RoundResult RunCommandRound(
    const CommandLauncher& launcher, const rounds::Placement& place,
    const process::Interrupt& interrupt,
    absl::FunctionRef<void()> on_run = [] {});

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_COMMAND_ROUND_H_
