// The agent's side of the power service.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_CLIENT_H_
#define BOARDBENCH_AGENT_BOARD_POWER_CLIENT_H_

#include <optional>

#include "absl/status/status.h"
#include "agent/board/board_files.h"
#include "common/os/files.h"
#include "proto/power.pb.h"

namespace boardbench {

// Not thread-safe.
class PowerClient {
 public:
  // Without a socket, the owner has allowed nothing.
  PowerClient(std::optional<Path> socket, BoardFiles files)
      : socket_(std::move(socket)), files_(std::move(files)) {}

  // Unimplemented for what this board cannot or may not do. After any error,
  // and if this process dies, the board has its own settings again.
  absl::Status Apply(const v1::Conditions& conditions);

 private:
  std::optional<Path> socket_;
  BoardFiles files_;
  Fd connection_;
};

// Reads under `root`, and asks the service for power sensors that need root.
BoardFiles::Reader ReaderWithService(const Path& root, const Path& socket);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_BOARD_POWER_CLIENT_H_
