// The agent's side of the power service.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_CLIENT_H_
#define BOARDBENCH_AGENT_BOARD_POWER_CLIENT_H_

#include <optional>

#include "absl/status/status.h"
#include "agent/board/board_files.h"
#include "common/os/files.h"
#include "proto/power.pb.h"

namespace boardbench::power {

// Not thread-safe.
class PowerClient {
 public:
  // Without a socket, the owner has allowed nothing.
  PowerClient(std::optional<os::Path> socket, board::BoardFiles files)
      : socket_(std::move(socket)), files_(std::move(files)) {}

  // Unimplemented for what this board cannot or may not do. After any error,
  // and if this process dies, the board has its own settings again.
  absl::Status Apply(const v1::Conditions& conditions);

 private:
  std::optional<os::Path> socket_;
  board::BoardFiles files_;
  os::Fd connection_;
};

// Reads under `root`, and asks the service for power sensors that need root.
board::BoardFiles::Reader ReaderWithService(const os::Path& root,
                                            const os::Path& socket);

}  // namespace boardbench::power

#endif  // BOARDBENCH_AGENT_BOARD_POWER_CLIENT_H_
