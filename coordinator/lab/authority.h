// The lab's certificate authority.
#ifndef BOARDBENCH_COORDINATOR_LAB_AUTHORITY_H_
#define BOARDBENCH_COORDINATOR_LAB_AUTHORITY_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "common/pki/credentials.h"

namespace boardbench::lab {

// In PEM.
struct Authority {
  std::string certificate;
  std::string key;
};

absl::StatusOr<Authority> MakeAuthority();

// A new key and a certificate for it, with a random serial number. An agent's
// can only serve and a coordinator's can only call. They are valid at any date,
// since a board without a battery may believe that it is 1970. For
// `generation`, see common/rpc/revocations.h.
absl::StatusOr<pki::Credentials> Issue(const Authority& authority,
                                       pki::Role role,
                                       const std::string& holder,
                                       uint32_t generation = 0);

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_AUTHORITY_H_
