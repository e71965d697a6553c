#include "coordinator/cli/reach.h"

#include <sys/resource.h>

#include "absl/algorithm/container.h"
#include "common/status_macros.h"
#include "coordinator/cli/stop_signals.h"
#include "coordinator/config/selector.h"
#include "coordinator/deploy/tunnel.h"
#include "coordinator/dispatch/grpc_network.h"

namespace boardbench {
namespace {

// Each device takes a descriptor, and the usual soft limit is 1,024.
void AllowManyConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

absl::StatusOr<std::vector<Device>> ChooseDevices(
    const Lab& lab, const std::vector<std::string>& on) {
  ASSIGN_OR_RETURN(const std::vector<Device> fleet, lab.LoadFleet());
  if (on.empty()) return DefaultDevices(fleet);
  return SelectDevices(DefaultDevices(fleet), on);
}

absl::StatusOr<Reach> Reach::Open(const Lab& lab,
                                  const std::vector<Device>& devices,
                                  const std::string& name, bool share_board) {
  RETURN_IF_ERROR(lab.Prepare());
  ASSIGN_OR_RETURN(const Credentials credentials, lab.CoordinatorCredentials());
  Reach reach;
  Path socket;
  if (absl::c_any_of(devices, std::mem_fn(&Device::is_local))) {
    ASSIGN_OR_RETURN(
        reach.local_agent,
        LocalAgent::Start(lab.local_agents_path() / name, share_board));
    socket = reach.local_agent->socket();
  }
  AllowManyConnections();
  ASSIGN_OR_RETURN(reach.ssh, Ssh::Create([] { return StopRequests() > 0; }));
  LogInToTunnels(*reach.ssh, devices);
  reach.network = MakeGrpcNetwork(credentials, socket, *reach.ssh);
  return reach;
}

AgentCheck MakeAgentCheck(const Credentials& credentials, const Ssh& ssh) {
  AllowManyConnections();
  // The first network sets gRPC up, which is not safe among threads.
  const std::shared_ptr<Network> first = MakeGrpcNetwork(credentials, {}, ssh);
  return [first, credentials, &ssh](const Device& device) {
    const std::unique_ptr<Network> network =
        MakeGrpcNetwork(credentials, {}, ssh);
    const std::unique_ptr<AgentClient> client = network->Connect(device);
    std::optional<absl::Status> answer;
    client->Describe(/*with_checkup=*/false,
                     [&](const absl::StatusOr<v1::DescribeResponse>& response) {
                       answer = response.status();
                     });
    while (!answer && StopRequests() == 0) network->Poll(Seconds(0.1));
    return answer.value_or(absl::CancelledError("interrupted"));
  };
}

}  // namespace boardbench
