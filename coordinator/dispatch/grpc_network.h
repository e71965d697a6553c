// The network over gRPC, whose headers stay behind this one.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_GRPC_NETWORK_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_GRPC_NETWORK_H_

#include <memory>

#include "common/credentials.h"
#include "common/files.h"
#include "coordinator/dispatch/agent_client.h"

namespace boardbench {

// Reaches the local device at `local_socket`, and all others by mutual TLS.
std::unique_ptr<Network> MakeGrpcNetwork(const Credentials& credentials,
                                         const Path& local_socket);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_GRPC_NETWORK_H_
