// Parses the command line, and starts the command that it names.
#ifndef BOARDBENCH_COORDINATOR_CLI_COMMANDS_COMMAND_LINE_H_
#define BOARDBENCH_COORDINATOR_CLI_COMMANDS_COMMAND_LINE_H_

#include "coordinator/console/exit_code.h"

namespace boardbench::commands {

// Once in a process.
console::CommandResult ExecuteCommandLine(int argc, char** argv);

}  // namespace boardbench::commands

#endif  // BOARDBENCH_COORDINATOR_CLI_COMMANDS_COMMAND_LINE_H_
