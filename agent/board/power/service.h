// `boardbench-agent power-service`: the little that needs root, kept out of the
// agent. It sets power mode and clocks, reads power sensors, and nothing else.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_SERVICE_H_
#define BOARDBENCH_AGENT_BOARD_POWER_SERVICE_H_

#include <sys/types.h>

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench::power {

// The agent's patience allows for it.
inline constexpr double kLongestCapWaitS = 30;

struct PowerServiceOptions {
  os::Path socket;
  // Where the settings to put back are kept. Only root may write there.
  os::Path state_dir;
  // The one user who is served.
  uid_t agent_uid = 0;
  // Otherwise it only reads sensors.
  bool allow_control = false;
  // How long a change of mode waits for throttling to end.
  double cap_wait_s = kLongestCapWaitS;
  os::Path root = "/";
};

// Serves until `stop` is readable. It puts the board's settings back when it
// starts, when it stops, and when the connection that changed them closes.
absl::Status ServePower(const PowerServiceOptions& options, const os::Fd& stop);

}  // namespace boardbench::power

#endif  // BOARDBENCH_AGENT_BOARD_POWER_SERVICE_H_
