// The commands that put agents on boards and look after them.
#ifndef BOARDBENCH_COORDINATOR_CLI_DEPLOY_COMMANDS_H_
#define BOARDBENCH_COORDINATOR_CLI_DEPLOY_COMMANDS_H_

#include <string>
#include <vector>
#include "coordinator/cli/commands.h"
#include "coordinator/deploy/targets.h"

namespace boardbench {

struct DeployOptions {
  // `remove` and `logs` use its hosts and ssh flags too.
  TargetOptions targets;
  std::string sudo_password_file;
  std::string bundles;
  std::vector<std::string> runtimes;
  std::string wheels;
  bool replace = false;
  bool dry_run = false;
};
CommandResult DeployCommand(const Lab& lab, const DeployOptions& options);

// With `forget`, the boards are not contacted.
CommandResult RemoveCommand(const Lab& lab, const DeployOptions& options,
                            bool forget);

struct LogOptions {
  std::string device;
  int lines = 100;
  bool follow = false;
};
CommandResult LogsCommand(const Lab& lab, const DeployOptions& options,
                          const LogOptions& log);

CommandResult GrantCommand(const Lab& lab, const std::string& holder,
                           const std::string& out);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_DEPLOY_COMMANDS_H_
