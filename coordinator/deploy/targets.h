// What to deploy where, from the command line, an inventory and the fleet.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_TARGETS_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_TARGETS_H_

#include <optional>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "coordinator/fleet/fleet.h"

namespace boardbench::deploy {

struct Target {
  // The host in its address is a placeholder until ssh has resolved it.
  fleet::Device device;
  // Absent: the one it has, else the first free one from 7070.
  std::optional<int> port;
  // Without a fixed route, deploy finds one that works.
  bool route_fixed = false;
  // Its entry in the fleet.
  std::optional<fleet::Device> known;
};

// As on ssh's command line.
struct SshFlags {
  std::vector<std::string> identities;
  std::vector<std::string> options;
  std::string port;
  std::string config;
  std::string jump;
};

// What is absent stays as the fleet has it.
struct TargetOptions {
  // [NAME=][USER@]HOST, or the name of a deployed device.
  std::vector<std::string> hosts;
  bool all = false;
  std::string inventory;
  std::vector<std::string> on;

  SshFlags ssh;
  std::vector<std::string> tags;
  std::optional<int> agent_port;
  // "ssh", "direct" or empty.
  std::string via;
  bool no_root = false;
  std::optional<std::string> run_as;
  std::optional<std::string> python;
  // NAME=VALUE sets a variable, and NAME drops it.
  std::vector<std::string> env;
  std::optional<bool> allow_commands;
  std::optional<bool> allow_sensors;
  std::optional<bool> allow_power_control;
};

// `remembered` with the options that `flags` sets again replaced. Paths become
// absolute, so that they hold from any folder.
std::vector<std::string> WithSshFlags(
    const std::vector<std::string>& remembered, const SshFlags& flags);

// Errors are InvalidArgument.
absl::StatusOr<std::vector<Target>> ChooseTargets(
    const TargetOptions& options, const std::vector<fleet::Device>& fleet);

}  // namespace boardbench::deploy

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_TARGETS_H_
