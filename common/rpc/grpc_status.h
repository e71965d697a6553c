// Between gRPC's status and Abseil's, whose codes have the same numbers.
#ifndef BOARDBENCH_COMMON_RPC_GRPC_STATUS_H_
#define BOARDBENCH_COMMON_RPC_GRPC_STATUS_H_

#include <grpcpp/support/status.h>

#include <string>

#include "absl/status/status.h"

namespace boardbench::rpc {

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()),
          status.error_message()};
}

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_GRPC_STATUS_H_
