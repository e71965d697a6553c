// The answer to `want_glance`, which must disturb no measurement on this host.
#ifndef BOARDBENCH_AGENT_SERVICE_GLANCE_H_
#define BOARDBENCH_AGENT_SERVICE_GLANCE_H_

#include "agent/service/server.h"
#include "proto/agent.pb.h"

namespace boardbench::service {

// `response` has the queue and the board's holder already.
void AddGlance(const AgentParts& parts, const v1::DescribeRequest& request,
               v1::DescribeResponse& response);

}  // namespace boardbench::service

#endif  // BOARDBENCH_AGENT_SERVICE_GLANCE_H_
