// The way to an agent that listens only on its board's loopback.
#ifndef BOARDBENCH_COORDINATOR_SSH_TUNNEL_H_
#define BOARDBENCH_COORDINATOR_SSH_TUNNEL_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "common/os/process.h"
#include "coordinator/console/tool.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/ssh/private_listener.h"
#include "coordinator/ssh/ssh.h"

namespace boardbench::ssh {

// Each connection to it gets an `ssh -W` that ends with the connection, so none
// outlives this process. TLS runs through it from end to end.
class Tunnel {
 public:
  static absl::StatusOr<std::unique_ptr<Tunnel>> Open(
      const Ssh& ssh, const fleet::Device& device);

  // In the abstract namespace.
  const std::string& socket() const { return listener_->name(); }

  // Why a call through it failed: what ssh complained of, else `link_fault`.
  absl::Status Explain(const absl::Status& link_fault) const;

 private:
  Tunnel() = default;

  fleet::SshLogin login_;
  console::Capture errors_;
  std::optional<os::Child> process_;
  std::unique_ptr<PrivateListener> listener_;
};

// Lets the user answer what ssh asks on the way to these devices, now, so that
// later tunnels need not.
void LogInToTunnels(Ssh& ssh, const std::vector<fleet::Device>& devices);

}  // namespace boardbench::ssh

#endif  // BOARDBENCH_COORDINATOR_SSH_TUNNEL_H_
