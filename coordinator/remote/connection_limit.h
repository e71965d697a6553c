// How many devices a coordinator talks to at once, and how fast it gets there.
#ifndef BOARDBENCH_COORDINATOR_REMOTE_CONNECTION_LIMIT_H_
#define BOARDBENCH_COORDINATOR_REMOTE_CONNECTION_LIMIT_H_

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "coordinator/fleet/fleet.h"

namespace boardbench::remote {

// Raises the soft limit, which is usually 1,024, as far as it may go.
void AllowManyConnections();

// At least one, and any so many of `devices` fit.
size_t MostConnections(const std::vector<fleet::Device>& devices);

// Each TLS handshake costs milliseconds. Begun all at once, a large fleet's
// would outlast their deadlines together, and then be begun again.
class HandshakeWindow {
 public:
  explicit HandshakeWindow(const Clock& clock) : clock_(clock) {}

  // Devices that do not answer take up room for only a moment.
  bool HasRoom();
  void Begin(const std::string& device);
  void End(const std::string& device);

 private:
  const Clock& clock_;
  std::set<std::string> awaited_;
  Instant last_change_;
};

}  // namespace boardbench::remote

#endif  // BOARDBENCH_COORDINATOR_REMOTE_CONNECTION_LIMIT_H_
