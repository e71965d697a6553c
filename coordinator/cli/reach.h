// What the commands that talk to devices share.
#ifndef BOARDBENCH_COORDINATOR_CLI_REACH_H_
#define BOARDBENCH_COORDINATOR_CLI_REACH_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/deploy/ssh.h"
#include "coordinator/dispatch/agent_client.h"
#include "coordinator/dispatch/local_agent.h"
#include "coordinator/lab/lab.h"

namespace boardbench {

// The devices that `--on` names, or the default ones without it.
absl::StatusOr<std::vector<Device>> ChooseDevices(
    const Lab& lab, const std::vector<std::string>& on);

// A way to every one of some devices.
struct Reach {
  // Makes the lab if it is new. If the local device is among `devices`, starts
  // its agent, journalling under `name`.
  static absl::StatusOr<Reach> Open(const Lab& lab,
                                    const std::vector<Device>& devices,
                                    const std::string& name, bool share_board);

  std::unique_ptr<LocalAgent> local_agent;
  std::unique_ptr<Ssh> ssh;
  std::unique_ptr<Network> network;
};

// Whether a device's agent answers, and suits this coordinator. Thread-safe.
using AgentCheck = std::function<absl::Status(const Device&)>;
AgentCheck MakeAgentCheck(const Credentials& credentials, const Ssh& ssh);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_REACH_H_
