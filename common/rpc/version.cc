#include "common/rpc/version.h"

#include <cstdint>

#include "absl/strings/substitute.h"

namespace boardbench::rpc {
namespace {

// Raise it whenever one side comes to rely on something new in the other.
constexpr uint32_t kProtocol = 2;

}  // namespace

const v1::Version& ThisVersion() {
  static const v1::Version* const version = [] {
    auto* made = new v1::Version;
    made->set_release(BOARDBENCH_VERSION);
    made->set_protocol(kProtocol);
    return made;
  }();
  return *version;
}

absl::Status CheckVersionsFit(const v1::Version& coordinator,
                              const v1::Version& agent) {
  if (agent.protocol() == coordinator.protocol()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::Substitute(
      "the agent (release $0) speaks protocol $1 and the coordinator (release "
      "$2) protocol $3; run `boardbench deploy` to install the matching agent",
      agent.release(), agent.protocol(), coordinator.release(),
      coordinator.protocol()));
}

}  // namespace boardbench::rpc
