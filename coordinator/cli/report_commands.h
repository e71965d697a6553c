// The commands that write results out and read them in.
#ifndef BOARDBENCH_COORDINATOR_CLI_REPORT_COMMANDS_H_
#define BOARDBENCH_COORDINATOR_CLI_REPORT_COMMANDS_H_

#include <string>
#include <vector>

#include "coordinator/cli/commands.h"

namespace boardbench {

struct ReportOptions {
  // Names of runs, or paths of results.json files. Empty: the latest run.
  std::vector<std::string> runs;
  // Empty: by the extension of `out`, else text.
  std::string format;
  // Empty: stdout.
  std::string out;
  std::string baseline;
};
CommandResult ReportCommand(const Lab& lab, const ReportOptions& options);

CommandResult ImportCommand(const Lab& lab,
                            const std::vector<std::string>& files);

// Prints the JSON Schema of results.json.
CommandResult SchemaCommand();

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_REPORT_COMMANDS_H_
