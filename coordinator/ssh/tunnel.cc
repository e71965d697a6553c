#include "coordinator/ssh/tunnel.h"

#include <poll.h>
#include <sys/socket.h>
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/rpc/address.h"
#include "coordinator/console/stop_signals.h"

namespace boardbench::ssh {

absl::StatusOr<std::unique_ptr<Tunnel>> Tunnel::Open(
    const Ssh& ssh, const fleet::Device& device) {
  ASSIGN_OR_RETURN(const rpc::HostPort address,
                   rpc::ParseHostPort(device.address));
  std::unique_ptr<Tunnel> tunnel(new Tunnel);
  tunnel->login_ = LoginOf(device);
  const auto serve = [&ssh, self = tunnel.get(),
                      port = address.port](os::Fd connection) {
    absl::StatusOr<os::Child> process =
        ssh.Forward(self->login_, port, connection.get(), self->errors_.fd());
    if (process.ok()) self->process_.emplace(*std::move(process));
  };
  ASSIGN_OR_RETURN(tunnel->listener_, PrivateListener::Start(serve));
  return tunnel;
}

absl::Status Tunnel::Explain(const absl::Status& link_fault) const {
  if (const auto fault = ExplainSshFault(errors_.Text(), login_))
    return absl::UnavailableError(
        absl::StrCat("the tunnel failed: ", fault->message()));
  if (!absl::IsDeadlineExceeded(link_fault)) return link_fault;
  return absl::DeadlineExceededError(
      absl::StrCat("no answer through the tunnel in time; check that `ssh ",
                   login_.destination, "` works"));
}

void LogInToTunnels(Ssh& ssh, const std::vector<fleet::Device>& devices) {
  if (!ssh.terminal().can_ask()) return;
  std::vector<std::pair<std::unique_ptr<Tunnel>, os::Fd>> attempts;
  for (const fleet::Device& device : devices) {
    if (!device.via_ssh) continue;
    absl::StatusOr<std::unique_ptr<Tunnel>> tunnel = Tunnel::Open(ssh, device);
    if (!tunnel.ok()) continue;
    absl::StatusOr<os::Fd> connection =
        PrivateListener::Connect((*tunnel)->socket());
    if (!connection.ok()) continue;
    // With nothing to carry, ssh ends as soon as it has reached the agent.
    shutdown(connection->get(), SHUT_WR);
    attempts.emplace_back(*std::move(tunnel), *std::move(connection));
  }
  for (const auto& [tunnel, connection] : attempts) {
    pollfd ended{.fd = connection.get(), .events = POLLIN};
    while (console::StopRequests() == 0 &&
           poll(&ended, 1, /*timeout=*/100) <= 0) {
    }
  }
  ssh.terminal().StopAsking();
}

}  // namespace boardbench::ssh
