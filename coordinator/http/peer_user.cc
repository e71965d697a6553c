#include "coordinator/http/peer_user.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdint>
#include <cstring>

#include "common/os/files.h"

namespace boardbench::http {
namespace {

// Returns its family, or AF_UNSPEC.
uint8_t ReadEnd(decltype(getsockname) name_of, int connection, __be16& port,
                __be32* address) {
  sockaddr_storage end{};
  socklen_t size = sizeof end;
  if (name_of(connection, reinterpret_cast<sockaddr*>(&end), &size) != 0)
    return AF_UNSPEC;
  if (end.ss_family == AF_INET) {
    sockaddr_in v4{};
    std::memcpy(&v4, &end, sizeof v4);
    port = v4.sin_port;
    *address = v4.sin_addr.s_addr;
  } else {
    sockaddr_in6 v6{};
    std::memcpy(&v6, &end, sizeof v6);
    port = v6.sin6_port;
    std::memcpy(address, &v6.sin6_addr, sizeof v6.sin6_addr);
  }
  return end.ss_family;
}

}  // namespace

// SO_PEERCRED knows only Unix sockets, so the kernel is asked for the socket
// that has our two ends the other way round.
std::optional<uid_t> PeerUser(int connection) {
  struct {
    nlmsghdr head;
    inet_diag_req_v2 body;
  } question{};
  question.head = {.nlmsg_len = sizeof question,
                   .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                   .nlmsg_flags = NLM_F_REQUEST};
  inet_diag_sockid& id = question.body.id;
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
  question.body.sdiag_protocol = IPPROTO_TCP;
  question.body.sdiag_family =
      ReadEnd(getpeername, connection, id.idiag_sport, id.idiag_src);
  ReadEnd(getsockname, connection, id.idiag_dport, id.idiag_dst);

  struct {
    nlmsghdr head;
    inet_diag_msg body;
  } answer{};
  const os::Fd kernel(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  // A socket that nobody holds any more has no inode, and passes for root's.
  if (send(kernel.get(), &question, sizeof question, 0) < 0 ||
      recv(kernel.get(), &answer, sizeof answer, MSG_DONTWAIT) < 0 ||
      answer.head.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
      answer.body.idiag_inode == 0)
    return std::nullopt;
  return answer.body.idiag_uid;
}

}  // namespace boardbench::http
