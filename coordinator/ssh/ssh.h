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

namespace boardbench::ssh {

// The device's login, or else that of the host in its address.
fleet::SshLogin LoginOf(const fleet::Device& device);

// Thread-safe.
class Ssh {
 public:
  static absl::StatusOr<std::unique_ptr<Ssh>> Create();

  console::Terminal& terminal() { return terminal_; }

  struct Route {
    // As in HOST:PORT.
    std::string host;
    // Through a jump host or a proxy command.
    bool indirect = false;
  };
  // What the user's config makes of a login. Connects to nothing.
  static absl::StatusOr<Route> Resolve(const fleet::SshLogin& login);
  // From what `ssh -G` prints.
  static Route ParseRoute(const std::string& config);

  // `link` becomes ssh's stdin and stdout.
  absl::StatusOr<os::Child> Run(const fleet::SshLogin& login,
                                const std::string& command, int link,
                                int errors) const;
  // Joins `link` to a port on the board's loopback.
  absl::StatusOr<os::Child> Forward(const fleet::SshLogin& login, int port,
                                    int link, int errors) const;

 private:
  Ssh() = default;
  void AwaitTurn() const;
  std::vector<std::string> Command(const fleet::SshLogin& login,
                                   const std::vector<std::string>& mode) const;

  console::Terminal terminal_;
  std::unique_ptr<Askpass> askpass_;
  mutable Mutex pace_mutex_;
  mutable Instant last_start_ ABSL_GUARDED_BY(pace_mutex_);
};

// The cause and the remedy, from what a failed ssh wrote. A refused login is
// Unauthenticated, a busy sshd ResourceExhausted, and all else Unavailable.
// Absent if it is nothing known.
std::optional<absl::Status> ExplainSshFault(const std::string& errors,
                                            const fleet::SshLogin& login);

}  // namespace boardbench::ssh

#endif  // BOARDBENCH_COORDINATOR_SSH_SSH_H_
