// What a coordinator and its private agent agree on.
#ifndef BOARDBENCH_COMMON_RPC_LIFELINE_H_
#define BOARDBENCH_COMMON_RPC_LIFELINE_H_

namespace boardbench::rpc {

// The FIFO beside the agent's socket. It is the agent's stdin, and coordinators
// hold it open for as long as they need the agent.
inline constexpr char kLifeline[] = "lifeline";

// In the folder of an agent that lingered: a Glance at the jobs that it
// finished, for those who look on until somebody collects them.
inline constexpr char kLastGlance[] = "last-glance";

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_LIFELINE_H_
