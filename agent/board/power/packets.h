// Messages as packets on the power service's Unix socket.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_PACKETS_H_
#define BOARDBENCH_AGENT_BOARD_POWER_PACKETS_H_

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <string>

#include "common/base/clock.h"
#include "common/os/files.h"
#include "proto/power.pb.h"

namespace boardbench::power {

// Connects or binds a new socket, by `attach`. Invalid on failure, with errno.
inline os::Fd OpenPacketSocket(const os::Path& path,
                               int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  errno = ENAMETOOLONG;
  if (path.string().size() >= sizeof address.sun_path) return {};
  path.string().copy(address.sun_path, sizeof address.sun_path);
  os::Fd fd(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (attach(fd.get(), reinterpret_cast<const sockaddr*>(&address),
             sizeof address) != 0)
    return {};
  return fd;
}

inline void SetPatience(const os::Fd& fd, std::chrono::seconds patience) {
  const timeval limit{.tv_sec = patience.count()};
  setsockopt(fd.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(fd.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

// A first byte keeps an empty message apart from the end of the connection.
inline bool SendPacket(const os::Fd& fd,
                       const google::protobuf::Message& message) {
  const std::string packet = "m" + message.SerializeAsString();
  return TEMP_FAILURE_RETRY(
             send(fd.get(), packet.data(), packet.size(), MSG_NOSIGNAL)) > 0;
}

inline bool ReceivePacket(const os::Fd& fd,
                          google::protobuf::Message& message) {
  char packet[8192];
  const ssize_t size =
      TEMP_FAILURE_RETRY(recv(fd.get(), packet, sizeof packet, 0));
  return size > 0 &&
         message.ParseFromArray(packet + 1, static_cast<int>(size - 1));
}

}  // namespace boardbench::power

#endif  // BOARDBENCH_AGENT_BOARD_POWER_PACKETS_H_
