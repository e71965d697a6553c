// The network over gRPC, whose headers stay behind this one.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_GRPC_NETWORK_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_GRPC_NETWORK_H_

#include <memory>

#include "common/credentials.h"
#include "common/files.h"
#include "coordinator/dispatch/agent_client.h"

namespace boardbench {

class Ssh;

// Reaches the local device at `local_socket`, and all others by mutual TLS:
// through `ssh`, which must outlive the network, where the fleet says so.
std::unique_ptr<Network> MakeGrpcNetwork(const Credentials& credentials,
                                         const Path& local_socket,
                                         const Ssh& ssh);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_GRPC_NETWORK_H_
