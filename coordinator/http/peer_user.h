// Who is at the other end of a connection within this machine.
#ifndef BOARDBENCH_COORDINATOR_HTTP_PEER_USER_H_
#define BOARDBENCH_COORDINATOR_HTTP_PEER_USER_H_

#include <sys/types.h>

#include <optional>

namespace boardbench::http {

// Of a TCP socket. Absent if the other end is elsewhere, or has gone.
std::optional<uid_t> PeerUser(int connection);

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_PEER_USER_H_
