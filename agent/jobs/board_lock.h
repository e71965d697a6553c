// The lock that all agents on one host take before they measure.
#ifndef BOARDBENCH_AGENT_JOBS_BOARD_LOCK_H_
#define BOARDBENCH_AGENT_JOBS_BOARD_LOCK_H_

#include <sys/types.h>

#include <string>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::jobs {

// Every user's agent writes the name of its job's owner into the lock.
inline constexpr mode_t kSharedLockMode = 0666;

// Held until the descriptor closes. Unavailable while another agent has it.
// `mode` is for a new file.
absl::StatusOr<os::Fd> TryLockBoard(const os::Path& path, mode_t mode = 0444);

// The lock, which names its holder for as long as it is held.
class HeldBoard {
 public:
  HeldBoard() = default;
  HeldBoard(os::Fd lock, const std::string& owner);
  HeldBoard(HeldBoard&&) = default;
  HeldBoard& operator=(HeldBoard&&) = delete;
  ~HeldBoard();

 private:
  os::Fd lock_;
};

// Empty if the board is free, or its holder left no name.
std::string BoardHolder(const os::Path& path);

}  // namespace boardbench::jobs

#endif  // BOARDBENCH_AGENT_JOBS_BOARD_LOCK_H_
