#include "common/rpc/version.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"

namespace boardbench {
namespace {

// New fields and calls need no new protocol number; a changed meaning does.
constexpr uint32_t kProtocol = 1;
constexpr uint32_t kOldestProtocol = 1;

absl::Status TooOld(const char* old_side, const v1::Version& old_version,
                    const char* new_side, const v1::Version& new_version) {
  return absl::FailedPreconditionError(absl::StrCat(
      "upgrade the ", old_side, ": it is release ", old_version.release(),
      " and speaks protocol ", old_version.protocol(), ", while the ", new_side,
      " (release ", new_version.release(), ") needs protocol ",
      new_version.oldest_protocol(), " or later"));
}

}  // namespace

const v1::Version& ThisVersion() {
  static const v1::Version* const version = [] {
    auto* made = new v1::Version;
    made->set_release(BOARDBENCH_VERSION);
    made->set_protocol(kProtocol);
    made->set_oldest_protocol(kOldestProtocol);
    return made;
  }();
  return *version;
}

absl::Status CheckVersionsFit(const v1::Version& coordinator,
                              const v1::Version& agent) {
  if (agent.protocol() < coordinator.oldest_protocol()) {
    return TooOld("agent", agent, "coordinator", coordinator);
  }
  if (coordinator.protocol() < agent.oldest_protocol()) {
    return TooOld("coordinator", coordinator, "agent", agent);
  }
  return absl::OkStatus();
}

}  // namespace boardbench
