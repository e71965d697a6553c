// The life of one board's agent: deploying it, reading its log, removing it.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_DEPLOYMENT_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_DEPLOYMENT_H_

#include <functional>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "coordinator/deploy/board.h"
#include "coordinator/deploy/bundles.h"
#include "coordinator/deploy/targets.h"
#include "coordinator/deploy/wheels.h"
#include "coordinator/lab/lab.h"

namespace boardbench::deploy {

// Shared by all the boards of one command, each on a thread of its own.
struct Crew {
  const lab::Lab& lab;
  ssh::Ssh& ssh;
  SudoPasswords& passwords;
};

struct DeployPlan {
  Bundles& bundles;
  // The lab's certificate; empty in a dry run before there is a lab.
  std::string authority;
  // Whether the device's agent answers over gRPC.
  std::function<absl::Status(const fleet::Device&)> check;
  // Model runtimes to install beside the agent.
  std::vector<std::string> runtimes;
  Wheels& wheels;
  bool replace = false;
  bool dry_run = false;
};

struct Deployed {
  fleet::Device device;
  // "installed", "upgraded" (a new bundle), "updated" (its settings or
  // runtimes), "restarted" or "unchanged".
  std::string outcome;
  // How the agent is kept running.
  std::string service;
};

// On an error, the board and the fleet are as they were, unless it says that
// the agent is in place and only a runtime is missing.
absl::StatusOr<Deployed> Deploy(const Crew& crew, const DeployPlan& plan,
                                const Target& target);

// Waits for the running job. Leaves the fleet alone.
absl::Status Uninstall(const Crew& crew, const fleet::Device& device,
                       const std::string& authority);

// Prints to stdout; with `follow`, until the user stops.
absl::Status PrintLog(const Crew& crew, const fleet::Device& device, int lines,
                      bool follow);

}  // namespace boardbench::deploy

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_DEPLOYMENT_H_
