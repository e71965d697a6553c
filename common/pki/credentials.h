// What one side of a mutual-TLS connection holds, and the names in the lab's
// certificates.
#ifndef BOARDBENCH_COMMON_PKI_CREDENTIALS_H_
#define BOARDBENCH_COMMON_PKI_CREDENTIALS_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::pki {

enum class Role { kAgent, kCoordinator };

// "agent" or "coordinator".
std::string RoleName(Role role);

// The DNS name in a certificate, such as "nano-1.agent.boardbench". It is never
// looked up: it ties the holder to a name and role, wherever it is reached.
std::string CertifiedName(Role role, const std::string& holder);

// All in PEM.
struct Credentials {
  std::string authority;
  std::string certificate;
  std::string key;
};

// As ca.pem, ROLE.pem and ROLE.key; the key has mode 0600.
absl::Status SaveCredentials(const os::Path& directory, Role role,
                             const Credentials& credentials);

// Checks that the three files belong together.
absl::StatusOr<Credentials> LoadCredentials(const os::Path& directory,
                                            Role role);

os::Path CertificatePath(const os::Path& directory, Role role);

// The name that the certificate was issued to.
absl::StatusOr<std::string> HolderOf(const std::string& certificate);

// A file that SaveCredentials would replace, though it is not from `authority`.
std::optional<os::Path> FindForeignCredentials(const os::Path& directory,
                                               Role role,
                                               const std::string& authority);

}  // namespace boardbench::pki

#endif  // BOARDBENCH_COMMON_PKI_CREDENTIALS_H_
