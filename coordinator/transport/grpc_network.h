// The network over gRPC, whose headers stay behind this one.
#ifndef BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_NETWORK_H_
#define BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_NETWORK_H_

#include <functional>
#include <memory>
#include <vector>

#include "common/os/files.h"
#include "common/pki/credentials.h"
#include "coordinator/remote/agent_client.h"
#include "coordinator/ssh/ssh.h"

namespace boardbench::transport {

struct NetworkOptions {
  pki::Credentials credentials;
  // Passed on to every agent that is greeted.
  std::vector<v1::Revocation> revocations;
  // Asked at each connection to the local device.
  std::function<os::Path()> local_socket;
};

// Reaches the fleet by mutual TLS: through `ssh`, which must outlive the
// network, where the fleet says so.
std::unique_ptr<remote::Network> MakeGrpcNetwork(NetworkOptions options,
                                                 const ssh::Ssh& ssh);

}  // namespace boardbench::transport

#endif  // BOARDBENCH_COORDINATOR_TRANSPORT_GRPC_NETWORK_H_
