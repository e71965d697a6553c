// The network over gRPC, whose headers stay behind this one.
#ifndef BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_NETWORK_H_
#define BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_NETWORK_H_

#include <functional>
#include <memory>
#include <vector>

#include "common/os/files.h"
#include "common/pki/credentials.h"
#include "coordinator/remote/agent_client.h"

namespace boardbench {

class Ssh;

struct NetworkOptions {
  Credentials credentials;
  // Passed on to every agent that is greeted.
  std::vector<v1::Revocation> revocations;
  // Asked at each connection to the local device.
  std::function<Path()> local_socket;
};

// Reaches the fleet by mutual TLS: through `ssh`, which must outlive the
// network, where the fleet says so.
std::unique_ptr<Network> MakeGrpcNetwork(NetworkOptions options,
                                         const Ssh& ssh);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_NETWORK_H_
