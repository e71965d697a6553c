// Makes each change to the jobs, in the journal and in the table.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_WRITER_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_WRITER_H_

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "agent/queue/job_table.h"
#include "agent/storage/journal.h"
#include "common/base/mutex.h"

namespace boardbench::queue {

inline constexpr size_t kMaxUncollectedJobs = 1000;

class JobWriter {
 public:
  // `free_disk` is called when the disk is full.
  JobWriter(JobTable& table, storage::Journal& journal, uint64_t max_bytes,
            std::function<void()> free_disk)
      : table_(table),
        journal_(&journal),
        max_bytes_(max_bytes),
        free_disk_(std::move(free_disk)) {}

  // Held throughout a change. The table's lock is taken after it, and only to
  // show the result.
  Mutex changing;

  // They stand still for the holder of `changing`, without the table's lock.
  const JobList& jobs() const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing) ABSL_NO_THREAD_SAFETY_ANALYSIS {
    return table_.jobs_;
  }

  // Takes up the journal's jobs as the agent starts.
  absl::Status Recover() ABSL_LOCKS_EXCLUDED(changing);

  absl::Status Add(const v1::JournalHeader& header)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);
  // Calls `change` with leave to alter the job, and wakes its followers.
  template <typename Alter>
  void Change(const TrackedJob& job, const Alter& change)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing) {
    Publish([&](JobList& /*jobs*/) { change(Own(job)); });
  }
  // Null for none.
  void SetRunning(const TrackedJob* job, v1::Progress::State state)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);

  // For the running job. After an error the event waits for a Flush.
  absl::Status Append(const v1::Event& event)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);
  // The running job is only interrupted, and its end waits for a Flush.
  void End(const TrackedJob& job, v1::Event end)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);
  // Writes what waits for the disk. The job's followers hear of a failure.
  absl::Status Flush(const TrackedJob& job)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);
  absl::Status SaveNotes(const TrackedJob& job)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);
  // So that the next start does not take this stop for a crash.
  void NoteStopping(const TrackedJob& job)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);
  absl::Status Bury(const TrackedJob& job, bool dropped)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);

  // On a full disk, frees some of it and tries once more.
  absl::Status WriteMakingRoom(const std::function<absl::Status()>& write) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);

 private:
  static TrackedJob& Own(const TrackedJob& job) {
    return const_cast<TrackedJob&>(job);
  }

  template <typename Alter>
  void Publish(const Alter& change) ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing) {
    const MutexLock lock(table_.mutex);
    change(table_.jobs_);
    Announce();
  }
  void Announce() ABSL_EXCLUSIVE_LOCKS_REQUIRED(table_.mutex);
  // Whether a job may begin, with so many bytes more. Results never make room.
  // An `admitted` job's own record is not held against it: stored, it is a
  // little larger than what was let in.
  absl::Status CheckRoom(uint64_t bytes,
                         const TrackedJob* admitted = nullptr) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(changing);

  JobTable& table_;
  storage::Journal* const journal_ ABSL_PT_GUARDED_BY(changing);
  const uint64_t max_bytes_;
  const std::function<void()> free_disk_;
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_WRITER_H_
