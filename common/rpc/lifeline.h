// What a coordinator and its private agent agree on.
#ifndef BOARDBENCH_COMMON_RPC_LIFELINE_H_
#define BOARDBENCH_COMMON_RPC_LIFELINE_H_

namespace boardbench::rpc {

// The FIFO beside the agent's socket. It is the agent's stdin, and coordinators
// hold it open for as long as they need the agent.
inline constexpr char kLifeline[] = "lifeline";

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_LIFELINE_H_
