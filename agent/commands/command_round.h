// One round of a user's command.
#ifndef BOARDBENCH_AGENT_COMMANDS_COMMAND_ROUND_H_
#define BOARDBENCH_AGENT_COMMANDS_COMMAND_ROUND_H_

#include "agent/commands/launcher.h"
#include "agent/interrupt.h"
#include "agent/round_result.h"

namespace boardbench {

// A sample is one run. A program that gives samples of its own, as Google
// Benchmark JSON or in the runner protocol, runs once.
RoundResult RunCommandRound(const CommandLauncher& launcher,
                            const Interrupt& interrupt);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_COMMANDS_COMMAND_ROUND_H_
