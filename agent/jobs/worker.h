// Runs the queue's jobs, one at a time.
#ifndef BOARDBENCH_AGENT_JOBS_WORKER_H_
#define BOARDBENCH_AGENT_JOBS_WORKER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/board/board_files.h"
#include "agent/jobs/blame.h"
#include "agent/jobs/board_lock.h"
#include "agent/jobs/schedule.h"
#include "agent/queue/job_turns.h"
#include "agent/rounds/round_runner.h"
#include "common/base/clock.h"
#include "common/os/files.h"
#include "common/rpc/board_line.h"

namespace boardbench::jobs {

class Worker {
 public:
  struct Options {
    // Holds the running job's caches, and is emptied after each job.
    os::Path scratch_dir;
    // Absent: measure even while another agent on this host does.
    std::optional<os::Path> board_lock;
    // The installer's folder. To replace the agent, it locks pause.lock, waits
    // for job.lock, and holds both until the new agent has passed its check or
    // the old one is back. The locks end with the installer, so a broken
    // upgrade cannot leave a board paused.
    std::optional<os::Path> gate;
    board::BoardFiles files{"/"};
    // After a job's rounds, while the board is still held.
    std::function<void()> tidy = [] {};
  };

  Worker(Options options, queue::JobTurns& turns, rounds::RoundRunner& rounds,
         const Clock& clock)
      : options_(std::move(options)),
        turns_(turns),
        rounds_(rounds),
        clock_(clock) {}

  // Does `chore` once it has the board, unless the queue shuts down first.
  // Call before Run.
  void DoWithBoard(const std::string& name, const std::function<void()>& chore);

  // Returns after the queue's Shutdown.
  void Run();

 private:
  struct Hold {
    HeldBoard board;
    // Last, so that it leaves the line before the next job has the board.
    std::optional<rpc::BoardTicket> ticket;
  };

  absl::Status Reserve();
  // `not_restored` is why the board is not as it was found, if so.
  absl::Status RunJob(const queue::Turn& turn, std::string& not_restored);
  absl::Status Replay(const queue::Turn& turn, Schedule& schedule,
                      Blame& blame) const;
  // Tries until `lock` is no longer Unavailable, and reports `waiting`
  // meanwhile. Returns without the lock if the job is interrupted.
  absl::StatusOr<os::Fd> WaitFor(
      const std::function<absl::StatusOr<os::Fd>()>& lock,
      const std::function<v1::Progress()>& waiting);
  absl::StatusOr<os::Fd> PassGate();
  // For the running job, unless a `chore` stands in for it in the host's line.
  absl::StatusOr<Hold> TakeBoard(const v1::QueuedJob* chore = nullptr);
  v1::Event StartOfJob() const;
  // Returns the job's last event, unless it was interrupted.
  absl::StatusOr<std::optional<v1::Event>> Measure(const v1::Job& job,
                                                   Schedule& schedule,
                                                   const Blame& blame);
  // Waits a while for room on a full disk. The round reports any other failure.
  void AwaitFolder(const os::Path& path, Seconds patience);
  v1::Event RunRound(const v1::Job& job, const Schedule::RoundToRun& round,
                     Seconds time_left);

  Options options_;
  queue::JobTurns& turns_;
  rounds::RoundRunner& rounds_;
  const Clock& clock_;
  std::string boot_id_;
};

}  // namespace boardbench::jobs

#endif  // BOARDBENCH_AGENT_JOBS_WORKER_H_
