// Keeps two coordinators from following one run.
#ifndef BOARDBENCH_COORDINATOR_LAB_RUN_LOCK_H_
#define BOARDBENCH_COORDINATOR_LAB_RUN_LOCK_H_

#include <sys/types.h>

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/os/files.h"

namespace boardbench::lab {

// Each run has two bytes of one empty file in the lab, so a coordinator that is
// killed leaves nothing behind: its follower locks the first, and whoever wants
// the follower to cancel the run locks the second.
class RunLock {
 public:
  // After Lab::Prepare. Unavailable while another coordinator has it.
  static absl::StatusOr<RunLock> Take(const os::Path& lab,
                                      const std::string& run_id);

  // Asks the holder, if any, to cancel the run, and waits for it to let go.
  static absl::StatusOr<RunLock> TakeOver(const os::Path& lab,
                                          const std::string& run_id,
                                          Seconds patience);

  // Whether a coordinator has it. Asking takes nothing and writes nothing.
  static bool IsHeld(const os::Path& lab, const std::string& run_id);

  bool CancelRequested() const;

 private:
  RunLock(os::Fd file, off_t place) : file_(std::move(file)), place_(place) {}

  os::Fd file_;
  off_t place_;
};

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_RUN_LOCK_H_
