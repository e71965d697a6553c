// What the commands that talk to devices share.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_REACH_H_
#define BOARDBENCH_COORDINATOR_DEVICES_REACH_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/lab/lab.h"
#include "coordinator/lab/run_lock.h"
#include "coordinator/remote/agent_client.h"
#include "coordinator/remote/local_agent.h"
#include "coordinator/ssh/ssh.h"
#include "proto/agent.pb.h"

namespace boardbench::devices {

// The devices that `--on` names, or the default ones without it.
absl::StatusOr<std::vector<fleet::Device>> ChooseDevices(
    const lab::Lab& lab, const std::vector<std::string>& on);

// A way to every one of some devices.
struct Reach {
  // Makes the lab if it is new. If the local device is among `devices`, it gets
  // an agent that leaves nothing behind.
  static absl::StatusOr<Reach> Open(const lab::Lab& lab,
                                    const std::vector<fleet::Device>& devices);
  // The local device is the agent that `local` describes, which is a run's.
  static absl::StatusOr<Reach> Open(const lab::Lab& lab,
                                    const std::vector<fleet::Device>& devices,
                                    const remote::LocalAgent::Options& local);

  // Connects to as many of `devices` at once as it can, and gives each client
  // to `ask` with its index. Returns when every `ask` has led to a call of
  // `done`.
  using Ask = std::function<void(remote::AgentClient& client, size_t index,
                                 std::function<void()> done)>;
  void AskAll(const std::vector<fleet::Device>& devices, const Ask& ask) const;

  // Keeps others from clearing the folder of an agent that is no run's.
  std::optional<lab::RunLock> claim;
  std::unique_ptr<remote::LocalAgent> local_agent;
  std::unique_ptr<ssh::Ssh> ssh;
  std::unique_ptr<remote::Network> network;
};

// USER@HOST, for those who wait behind a job.
std::string Owner();

std::string HostOf(const std::string& owner);

struct Answer {
  fleet::Device device;
  absl::StatusOr<v1::DescribeResponse> description;
};

// Asks all the devices that `on` selects, at once, to describe themselves.
absl::StatusOr<std::vector<Answer>> Survey(const lab::Lab& lab,
                                           const std::vector<std::string>& on,
                                           remote::Detail detail);
absl::StatusOr<std::vector<Answer>> SurveyChosen(
    const lab::Lab& lab, const std::vector<fleet::Device>& devices,
    remote::Detail detail);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_REACH_H_
