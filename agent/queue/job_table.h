// What the parts of the queue share. Nobody holds its lock while writing to the
// disk, so heartbeats go on while an SD card stalls.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_TABLE_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_TABLE_H_

#include <list>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "agent/process/interrupt.h"
#include "agent/queue/moment.h"
#include "agent/queue/tracked_job.h"
#include "common/base/mutex.h"
#include "common/base/secrets.h"
#include "proto/agent.pb.h"

namespace boardbench::queue {

// Followers are woken for a change of place, and not for other progress.
inline bool IsSamePlace(const v1::Progress& a, const v1::Progress& b) {
  return a.state() == b.state() && a.jobs_ahead() == b.jobs_ahead() &&
         a.running_owner() == b.running_owner();
}

// A glance shows so many of the jobs that have ended, and fewer with their
// cases.
inline constexpr size_t kMostGlancedEnded = 64;
inline constexpr size_t kMostTalliedEnded = 16;

struct JobList {
  // Null if the job is unknown or buried.
  const TrackedJob* Find(const std::string& id) const;
  // The unfinished jobs in the order of their turns.
  std::vector<const TrackedJob*> Line() const;

  // Those that wait to be collected, or for their end to be written. The latest
  // come first.
  std::vector<const TrackedJob*> Ended() const;

  // In order of arrival.
  std::list<TrackedJob> all;
  const TrackedJob* running = nullptr;
  // While its journal is being made, for which files may be deleted.
  const v1::Job* arriving = nullptr;
};

class JobTable {
 public:
  explicit JobTable(MomentSource source) : now(std::move(source)) {}

  const JobList& jobs() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    return jobs_;
  }
  v1::Progress ProgressOf(const TrackedJob& job) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  v1::QueuedJob SummaryOf(const TrackedJob& job) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);

  void RequestUpkeep() ABSL_LOCKS_EXCLUDED(mutex);
  // Interrupts the running job, and ends every wait.
  void Shutdown() ABSL_LOCKS_EXCLUDED(mutex);

  const MomentSource now;
  // Raised when the running job must end or the agent shuts down.
  process::Interrupt interrupt;

  mutable Mutex mutex;
  v1::Progress running_progress ABSL_GUARDED_BY(mutex);
  Instant progress_set_at ABSL_GUARDED_BY(mutex);
  // By unfinished job. Never written to the disk, and so gone after a restart.
  std::map<std::string, Secrets> secrets ABSL_GUARDED_BY(mutex);
  bool upkeep_requested ABSL_GUARDED_BY(mutex) = false;
  bool shut_down ABSL_GUARDED_BY(mutex) = false;

  CondVar changed;
  // For those whom a round need not wake.
  CondVar ended;
  CondVar upkeep;

 private:
  // It alone changes the jobs.
  friend class JobWriter;

  JobList jobs_ ABSL_GUARDED_BY(mutex);
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_TABLE_H_
