// The agent's jobs from submission to tombstone. Each of its users has a part.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_QUEUE_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_QUEUE_H_

#include <cstdint>
#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "agent/queue/job_feed.h"
#include "agent/queue/job_requests.h"
#include "agent/queue/job_table.h"
#include "agent/queue/job_turns.h"
#include "agent/queue/job_upkeep.h"
#include "agent/queue/job_writer.h"
#include "agent/queue/moment.h"
#include "agent/storage/journal.h"

namespace boardbench::queue {

inline constexpr uint64_t kDefaultJournalBytes = uint64_t{2} << 30;

struct QueueOptions {
  uint64_t max_journal_bytes = kDefaultJournalBytes;
  MomentSource now = BoardMoments(board::BoardFiles("/"));
  // Called when the disk is full, to delete what can be had again. It may ask
  // the feed.
  std::function<void()> free_disk = [] {};
};

class JobQueue {
 public:
  // Unfinished jobs in the journal queue again.
  static absl::StatusOr<std::unique_ptr<JobQueue>> Open(
      const os::Path& directory, QueueOptions options = {});

  JobRequests& requests() { return requests_; }
  const JobFeed& feed() const { return feed_; }
  JobTurns& turns() { return turns_; }
  JobUpkeep& upkeep() { return upkeep_; }

  // The running job stays unfinished, to go on at the next start.
  void Shutdown();

 private:
  JobQueue(storage::Journal journal, QueueOptions options);

  storage::Journal journal_;
  JobTable table_;
  JobWriter writer_;
  JobRequests requests_{table_, writer_, journal_};
  JobFeed feed_{table_, journal_};
  JobTurns turns_{table_, writer_};
  JobUpkeep upkeep_{table_, writer_};
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_QUEUE_H_
