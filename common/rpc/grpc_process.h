// Settings for a whole process that uses gRPC.
#ifndef BOARDBENCH_COMMON_RPC_GRPC_PROCESS_H_
#define BOARDBENCH_COMMON_RPC_GRPC_PROCESS_H_

#include <openssl/crypto.h>

#include "absl/synchronization/mutex.h"

namespace boardbench::rpc {

// Call first in main.
inline void PrepareGrpcProcess() {
  // Debian's Abseil would trace every one of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // gRPC's threads may still be using OpenSSL at exit.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
}

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_GRPC_PROCESS_H_
