// This build's version, and whether it can work with another.
#ifndef BOARDBENCH_COMMON_RPC_VERSION_H_
#define BOARDBENCH_COMMON_RPC_VERSION_H_

#include "absl/status/status.h"
#include "proto/agent.pb.h"

namespace boardbench::rpc {

const v1::Version& ThisVersion();

// FailedPrecondition, with the remedy, unless both speak the same protocol.
absl::Status CheckVersionsFit(const v1::Version& coordinator,
                              const v1::Version& agent);

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_VERSION_H_
