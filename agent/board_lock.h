// The lock that all agents on one host take before they measure.
#ifndef BOARDBENCH_AGENT_BOARD_LOCK_H_
#define BOARDBENCH_AGENT_BOARD_LOCK_H_

#include "absl/status/statusor.h"
#include "common/files.h"

namespace boardbench {

// $BOARDBENCH_BOARD_LOCK, else a file that every user on the host can reach.
Path BoardLockPath();

// Held until the descriptor closes. Unavailable while another agent has it.
absl::StatusOr<Fd> TryLockBoard(const Path& path);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_BOARD_LOCK_H_
