// The user's own ssh, so that their config, keys and host-key checks apply.
#ifndef BOARDBENCH_COORDINATOR_SSH_SSH_H_
#define BOARDBENCH_COORDINATOR_SSH_SSH_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/base/mutex.h"
#include "common/os/process.h"
#include "coordinator/console/terminal.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/ssh/askpass.h"

namespace boardbench {

// The device's login, or else that of the host in its address.
SshLogin LoginOf(const Device& device);

// Thread-safe.
class Ssh {
 public:
  static absl::StatusOr<std::unique_ptr<Ssh>> Create();

  Terminal& terminal() { return terminal_; }

  struct Route {
    // As in HOST:PORT.
    std::string host;
    // Through a jump host or a proxy command.
    bool indirect = false;
  };
  // What the user's config makes of a login. Connects to nothing.
  static absl::StatusOr<Route> Resolve(const SshLogin& login);
  // From what `ssh -G` prints.
  static Route ParseRoute(const std::string& config);

  // `link` becomes ssh's stdin and stdout.
  absl::StatusOr<Child> Run(const SshLogin& login, const std::string& command,
                            int link, int errors) const;
  // Joins `link` to a port on the board's loopback.
  absl::StatusOr<Child> Forward(const SshLogin& login, int port, int link,
                                int errors) const;

 private:
  Ssh() = default;
  void AwaitTurn() const;
  std::vector<std::string> Command(const SshLogin& login,
                                   const std::vector<std::string>& mode) const;

  Terminal terminal_;
  std::unique_ptr<Askpass> askpass_;
  mutable Mutex pace_mutex_;
  mutable Instant last_start_ ABSL_GUARDED_BY(pace_mutex_);
};

// The cause and the remedy, from what a failed ssh wrote. A refused login is
// Unauthenticated, a busy sshd ResourceExhausted, and all else Unavailable.
// Absent if it is nothing known.
std::optional<absl::Status> ExplainSshFault(const std::string& errors,
                                            const SshLogin& login);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_SSH_SSH_H_
