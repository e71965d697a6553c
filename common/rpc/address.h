// Network addresses as users write them.
#ifndef BOARDBENCH_COMMON_RPC_ADDRESS_H_
#define BOARDBENCH_COMMON_RPC_ADDRESS_H_

#include <string>

#include "absl/status/statusor.h"

namespace boardbench::rpc {

struct HostPort {
  // A name, an IPv4 address, or an IPv6 address in brackets.
  std::string host;
  // 0 asks a listener to choose.
  int port = 0;
};

absl::StatusOr<HostPort> ParseHostPort(const std::string& address);

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_ADDRESS_H_
