#include "coordinator/ssh/private_listener.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <cerrno>
#include <cstddef>
#include "common/base/random_id.h"
#include "common/base/status_macros.h"

namespace boardbench::ssh {
namespace {

// Calls bind(2) or connect(2) on a new socket.
absl::StatusOr<os::Fd> OpenSocket(const std::string& name,
                                  int (*attach)(int, const sockaddr*,
                                                socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length =
      name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  os::Fd fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (attach(fd.get(), reinterpret_cast<const sockaddr*>(&address),
             offsetof(sockaddr_un, sun_path) + 1 + length) != 0) {
    return os::FileError("open the socket", name);
  }
  return fd;
}

bool IsOwnUser(const os::Fd& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) ==
             0 &&
         peer.uid == geteuid();
}

}  // namespace

absl::StatusOr<std::unique_ptr<PrivateListener>> PrivateListener::Start(
    std::function<void(os::Fd)> serve) {
  std::unique_ptr<PrivateListener> listener(new PrivateListener);
  listener->name_ = "boardbench-" + RandomHex(24);
  ASSIGN_OR_RETURN(listener->socket_, OpenSocket(listener->name_, bind));
  const int socket = listener->socket_.get();
  if (listen(socket, SOMAXCONN) != 0)
    return os::FileError("listen on", listener->name_);
  listener->thread_ = std::thread([socket, serve = std::move(serve)] {
    while (true) {
      os::Fd connection(
          TEMP_FAILURE_RETRY(accept4(socket, nullptr, nullptr, SOCK_CLOEXEC)));
      if (!connection.valid()) return;
      if (IsOwnUser(connection)) serve(std::move(connection));
    }
  });
  return listener;
}

PrivateListener::~PrivateListener() {
  shutdown(socket_.get(), SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
}

absl::StatusOr<os::Fd> PrivateListener::Connect(const std::string& name) {
  ASSIGN_OR_RETURN(os::Fd connection, OpenSocket(name, connect));
  if (!IsOwnUser(connection))
    return absl::PermissionDeniedError(name + " is another user's");
  return connection;
}

}  // namespace boardbench::ssh
