// The calls of agent.proto, mapped onto the queue and the file cache.
#ifndef BOARDBENCH_AGENT_SERVICE_SERVICE_H_
#define BOARDBENCH_AGENT_SERVICE_SERVICE_H_

#include <array>
#include <memory>

#include "agent/service/server.h"
#include "proto/agent.grpc.pb.h"

namespace boardbench::service {

// The agent's own, and the health check, which admits the same callers.
using Services = std::array<std::unique_ptr<grpc::Service>, 2>;
Services MakeServices(const AgentParts& parts);

}  // namespace boardbench::service

#endif  // BOARDBENCH_AGENT_SERVICE_SERVICE_H_
