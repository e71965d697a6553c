// The commands that look across runs.
#ifndef BOARDBENCH_COORDINATOR_CLI_HISTORY_COMMANDS_H_
#define BOARDBENCH_COORDINATOR_CLI_HISTORY_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "coordinator/cli/commands.h"

namespace boardbench {

CommandResult RunsCommand(const Lab& lab, bool json);

struct HistoryOptions {
  // Empty: all of them, in brief.
  std::vector<std::string> cases;
  std::vector<std::string> on;
  unsigned last = 50;
  bool json = false;
};
CommandResult HistoryCommand(const Lab& lab, const HistoryOptions& options);

struct PruneOptions {
  std::vector<std::string> runs;
  std::string older_than;
  std::optional<unsigned> keep;
  bool labelled = false;
  bool unfinished = false;
  bool dry_run = false;
};
CommandResult PruneCommand(const Lab& lab, const PruneOptions& options);

struct CompareOptions {
  // With one alone, its paired variants are compared.
  std::string old_run;
  std::optional<std::string> new_run;
  GateFlags gate;
  bool json = false;
  bool no_history = false;
};
CommandResult CompareCommand(const Lab& lab, const CompareOptions& options);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_HISTORY_COMMANDS_H_
