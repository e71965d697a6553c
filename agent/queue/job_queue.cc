#include "agent/queue/job_queue.h"

#include <utility>

#include "common/base/status_macros.h"

namespace boardbench::queue {

absl::StatusOr<std::unique_ptr<JobQueue>> JobQueue::Open(
    const os::Path& directory, QueueOptions options) {
  ASSIGN_OR_RETURN(storage::Journal journal, storage::Journal::Open(directory));
  std::unique_ptr<JobQueue> queue(
      new JobQueue(std::move(journal), std::move(options)));
  RETURN_IF_ERROR(queue->writer_.Recover());
  queue->upkeep_.RunOnce();
  return queue;
}

JobQueue::JobQueue(storage::Journal journal, QueueOptions options)
    : journal_(std::move(journal)),
      table_(std::move(options.now)),
      writer_(table_, journal_, options.max_journal_bytes,
              std::move(options.free_disk)) {}

void JobQueue::Shutdown() {
  // Before any wait for the disk: the runner may have had the same signal, and
  // its end must not be taken for a crash.
  table_.Shutdown();
  // A service manager may not wait for the job's cleanups, and so for Release.
  const MutexLock changing(writer_.changing);
  if (const TrackedJob* job = writer_.jobs().running)
    writer_.NoteStopping(*job);
}

}  // namespace boardbench::queue
