// How the installer keeps jobs from starting while it replaces the agent.
//
// It locks pause.lock, waits for job.lock, and holds both until the new agent
// has passed its check or the old one is back. The locks end with the
// installer, so a broken upgrade cannot leave a board paused.
#ifndef BOARDBENCH_AGENT_JOBS_GATE_H_
#define BOARDBENCH_AGENT_JOBS_GATE_H_

#include "absl/status/statusor.h"
#include "agent/jobs/board_lock.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"

namespace boardbench {

// To be held for the length of a job. Unavailable while jobs are paused.
inline absl::StatusOr<Fd> TryPassGate(const Path& directory) {
  ASSIGN_OR_RETURN(const Fd turn, TryLockBoard(directory / "pause.lock"));
  return TryLockBoard(directory / "job.lock");
}

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_JOBS_GATE_H_
