#include "coordinator/transport/link_errors.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "coordinator/remote/agent_client.h"

namespace boardbench::transport {
namespace {

struct KnownFault {
  const char* sign;
  // $0 is the address and $1 the device's name.
  const char* explanation;
};

constexpr char kNotOurAgent[] =
    "the TLS handshake with $0 failed: what listens there is not an agent of "
    "this "
    "lab; check the address, or enroll $1 in this lab and restart its agent "
    "with "
    "the new credentials";
constexpr char kNoRoute[] =
    "there is no route to $0; check that the board is on and connected, and "
    "its "
    "address in fleet.toml";

// gRPC gives all of these one code, and tells them apart only in its text. A
// fault that is not recognised is shown as it came.
constexpr KnownFault kKnownFaults[] = {
    {"Connection refused",
     "nothing is listening at $0 (connection refused); start boardbench-agent "
     "there, or correct the address in fleet.toml"},
    {"is not in peer certificate",
     "the agent at $0 holds the certificate of another device, not of $1; "
     "correct "
     "the address in fleet.toml, or start that agent with $1's folder"},
    {"Ssl handshake failed", kNotOurAgent},
    {"Handshake read failed", kNotOurAgent},
    {"DNS resolution failed",
     "the host name in $0 cannot be resolved; correct it in fleet.toml, or use "
     "an "
     "IP address"},
    {"No route to host", kNoRoute},
    {"Network is unreachable", kNoRoute},
};

std::string Explanation(const absl::Status& error,
                        const fleet::Device& device) {
  if (!remote::IsLinkFault(error)) return std::string(error.message());
  if (device.is_local()) {
    return "the local agent has died or hangs";
  }
  if (absl::IsDeadlineExceeded(error)) {
    return absl::StrCat("no answer from ", device.address,
                        " in time; check that the board is on, and that no "
                        "firewall blocks the port");
  }
  for (const KnownFault& fault : kKnownFaults) {
    if (absl::StrContains(error.message(), fault.sign)) {
      return absl::Substitute(fault.explanation, device.address, device.name);
    }
  }
  return absl::StrCat("the connection to ", device.address, " failed (",
                      error.message(),
                      "); check the network and the agent's log");
}

}  // namespace

absl::Status ExplainCallError(const absl::Status& error,
                              const fleet::Device& device) {
  if (error.ok()) return error;
  return {error.code(), Explanation(error, device)};
}

}  // namespace boardbench::transport
