// Puts agents on many boards at once, and looks after them.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_ROLLOUT_H_
#define BOARDBENCH_COORDINATOR_DEVICES_ROLLOUT_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/deploy/targets.h"
#include "coordinator/lab/lab.h"

namespace boardbench::devices {

struct DeployOptions {
  // `remove` and `logs` use its hosts and ssh flags too.
  deploy::TargetOptions targets;
  std::string sudo_password_file;
  std::string bundles;
  std::vector<std::string> runtimes;
  std::string wheels;
  bool replace = false;
  bool dry_run = false;
};
console::CommandResult DeployAgents(const lab::Lab& lab,
                                    const DeployOptions& options);

// With `forget`, the boards are not contacted.
console::CommandResult RemoveAgents(const lab::Lab& lab,
                                    const DeployOptions& options, bool forget);

struct LogOptions {
  std::string device;
  int lines = 100;
  bool follow = false;
};
console::CommandResult ShowLog(const lab::Lab& lab,
                               const DeployOptions& options,
                               const LogOptions& log);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_ROLLOUT_H_
