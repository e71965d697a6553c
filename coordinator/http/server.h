// An HTTP server that only reads. One thread serves every connection, and
// never waits for a client or a handler.
#ifndef BOARDBENCH_COORDINATOR_HTTP_SERVER_H_
#define BOARDBENCH_COORDINATOR_HTTP_SERVER_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "coordinator/http/guard.h"
#include "coordinator/http/handler.h"

namespace boardbench::http {

// docs/reference/limits.md states them.
struct Limits {
  size_t head_bytes = 16 << 10;
  // For a request's whole head, and for each piece of an answer.
  Seconds patience{30};
  // Past either of these, the connection that has stalled longest is closed.
  size_t connections = 512;
  size_t spooled_bytes = size_t{1} << 30;
  // Different requests that wait for a handler.
  size_t waiting = 256;
  size_t waiting_costly = 32;
};

class Server {
 public:
  struct Options {
    // A name or an address, IPv6 in brackets.
    std::string host;
    // 0 for any free one.
    int port = 0;
    Limits limits;
    // Whether this machine has more urgent work. Any thread may call it.
    std::function<bool()> should_yield = [] { return false; };
  };

  // `clock` must outlive the server.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(Options options,
                                                        const Clock& clock);
  virtual ~Server() = default;

  virtual int port() const = 0;
  // Whether only this machine can connect.
  virtual bool is_loopback() const = 0;

  // Until `stop`, which is asked several times a second. Only once.
  virtual void Run(const Admission& admission, Handler& handler,
                   const std::function<bool()>& stop) = 0;
};

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_SERVER_H_
