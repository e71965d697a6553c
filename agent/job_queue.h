// The agent's jobs from submission to tombstone, first come first served.
#ifndef BOARDBENCH_AGENT_JOB_QUEUE_H_
#define BOARDBENCH_AGENT_JOB_QUEUE_H_

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/interrupt.h"
#include "agent/journal.h"
#include "common/clock.h"
#include "proto/agent.pb.h"

namespace boardbench {

inline constexpr size_t kMaxUnfinishedJobs = 64;

// Thread-safe. The first group of methods does what the calls of the same names
// in agent.proto promise; the second is for the one worker.
class JobQueue {
 public:
  // Unfinished jobs in the journal queue again.
  static absl::StatusOr<std::unique_ptr<JobQueue>> Open(const Path& directory);

  void Describe(v1::DescribeResponse& response) const;
  absl::Status Submit(const v1::Job& job);
  // Waits up to `patience` for an event after `sequence`, or a change of state.
  absl::StatusOr<v1::FollowResponse> Follow(const std::string& id,
                                            uint64_t sequence,
                                            Seconds patience);
  absl::Status Acknowledge(const std::string& id, uint64_t sequence);
  absl::Status Cancel(const std::string& id);

  // Waits for a job, which is the running one until Release. Absent after
  // Shutdown.
  std::optional<v1::Job> Take();
  // Raised when the running job is cancelled or the agent shuts down.
  const Interrupt& interrupt() const { return interrupt_; }
  // Absent past the running job's last event.
  absl::StatusOr<std::optional<v1::Event>> ReadBack(uint64_t sequence) const;
  absl::Status Append(const v1::Event& event);
  void SetProgress(const v1::Progress& progress);
  // Finishes the job if it was cancelled. An error in `outcome` goes to the
  // job's followers, since the journal may be what failed.
  void Release(absl::Status outcome);

  // The running job stays unfinished, to go on at the next start.
  void Shutdown();

 private:
  struct Entry {
    JobJournal journal;
    bool cancelled = false;
    absl::Status failure;

    bool pending() const { return !journal.finished() && failure.ok(); }
  };

  explicit JobQueue(Journal journal) : journal_(std::move(journal)) {}

  // These need the lock.
  Entry* Find(const std::string& id);
  absl::StatusOr<v1::JournalHeader> FindBuried(const std::string& id) const;
  v1::Progress ProgressOf(const Entry& entry) const;
  absl::StatusOr<v1::FollowResponse> EventsAfter(const std::string& id,
                                                 uint64_t sequence);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Journal journal_;
  // In order of arrival.
  std::list<Entry> entries_;
  Entry* running_ = nullptr;
  v1::Progress running_progress_;
  Interrupt interrupt_;
  bool shut_down_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_JOB_QUEUE_H_
