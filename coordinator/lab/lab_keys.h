// A lab's keys/: its authority, its own credentials, and whom it has shut out.
#ifndef BOARDBENCH_COORDINATOR_LAB_LAB_KEYS_H_
#define BOARDBENCH_COORDINATOR_LAB_LAB_KEYS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "common/pki/credentials.h"
#include "proto/agent.pb.h"

namespace boardbench::lab {

class LabKeys {
 public:
  explicit LabKeys(const os::Path& lab) : directory_(lab / "keys") {}

  const os::Path& directory() const { return directory_; }
  // Only a lab that was not granted has the authority's key.
  bool CanIssue() const { return os::Exists(directory_ / "ca.key"); }

  // Makes what is missing. It needs the lab's lock.
  absl::Status Prepare() const;

  absl::StatusOr<pki::Credentials> CoordinatorCredentials() const;
  absl::StatusOr<pki::Credentials> IssueTo(pki::Role role,
                                           const std::string& holder) const;
  // Gives another lab coordinator credentials of its own.
  absl::Status Grant(const std::string& holder, const LabKeys& granted) const;
  // The coordinators that this lab is known to have issued credentials to.
  std::vector<std::string> Holders() const;

  // Shuts out all credentials issued to `holder` so far, on the agents that
  // hear of it. If they include this lab's own, it gets new ones. It needs the
  // lab's lock.
  absl::Status Revoke(const std::string& holder) const;
  // For every Describe to pass on.
  absl::StatusOr<std::vector<v1::Revocation>> Revocations() const;
  absl::Status CopyRevocationsTo(const os::Path& directory,
                                 const std::string& authority) const;

 private:
  absl::StatusOr<std::string> AuthorityKey() const;

  os::Path directory_;
};

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_LAB_KEYS_H_
