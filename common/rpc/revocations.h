// Revoked coordinators, as a lab and its agents keep them.
//
// A coordinator's certificate has a generation, 0 unless it names one. Revoking
// a name raises the least generation that is let in, so it covers certificates
// of which no record was kept, and lists merge in any order.
#ifndef BOARDBENCH_COMMON_RPC_REVOCATIONS_H_
#define BOARDBENCH_COMMON_RPC_REVOCATIONS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/mutex.h"
#include "common/os/files.h"
#include "proto/agent.pb.h"

namespace boardbench::rpc {

// Who a coordinator's certificate says that its holder is.
struct Caller {
  // In lower case. Empty on a private socket.
  std::string name;
  uint32_t generation = 0;
};

// The DNS name by which a certificate states its generation.
std::string GenerationName(uint32_t generation);

// From a certificate's DNS names. Absent unless it is a coordinator's.
std::optional<Caller> CallerNamed(const std::vector<std::string_view>& names);

// `authority_key` is in PEM.
absl::StatusOr<v1::Revocation> SignRevocation(const std::string& holder,
                                              uint32_t generation,
                                              const std::string& authority_key);

// Thread-safe.
class RevocationList {
 public:
  // Reads what `directory` holds for the authority with this certificate. A
  // damaged entry shuts its name out until a sound one is learned.
  RevocationList(const os::Path& directory, std::string authority);

  // Passes over what is known or not the authority's. After an error it is in
  // force all the same, and learning it again tries the disk again.
  absl::Status Learn(const v1::Revocation& revocation);

  // The least generation of this name that is let in.
  uint32_t GenerationOf(const std::string& holder) const;
  bool Refuses(const Caller& caller) const;

  // DataLoss if an entry is damaged.
  absl::StatusOr<std::vector<v1::Revocation>> All() const;

 private:
  struct Entry {
    // Absent if its file is damaged.
    std::optional<v1::Revocation> revocation;
    bool saved = true;
  };

  os::Path PathOf(const std::string& holder) const;

  const std::string authority_;
  const os::Path directory_;
  mutable Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_REVOCATIONS_H_
