// The agent's jobs from submission to tombstone, first come first served.
#ifndef BOARDBENCH_AGENT_JOBS_JOB_QUEUE_H_
#define BOARDBENCH_AGENT_JOBS_JOB_QUEUE_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/jobs/moment.h"
#include "agent/jobs/tracked_job.h"
#include "agent/process/interrupt.h"
#include "agent/storage/journal.h"
#include "common/base/clock.h"
#include "common/pki/revocations.h"
#include "proto/agent.pb.h"

namespace boardbench {

inline constexpr size_t kMaxUnfinishedJobs = 64;
inline constexpr size_t kMaxUncollectedJobs = 1000;
inline constexpr uint64_t kDefaultJournalBytes = uint64_t{2} << 30;

struct QueueOptions {
  uint64_t max_journal_bytes = kDefaultJournalBytes;
  MomentSource now = BoardMoments(BoardFiles("/"));
  // Called when the disk is full, to delete what can be had again. It may call
  // the queue's const methods.
  std::function<void()> free_disk = [] {};
};

// Thread-safe.
class JobQueue {
 public:
  // Unfinished jobs in the journal queue again.
  static absl::StatusOr<std::unique_ptr<JobQueue>> Open(
      const Path& directory, QueueOptions options = {});

  // These do what the calls of the same names in agent.proto promise.

  void Describe(v1::DescribeResponse& response) const;
  // An owner's second reservation gives the first its length, from now.
  absl::Status Submit(const v1::Job& job, Seconds spent = {},
                      const Caller& caller = {});
  // Waits up to `patience` for an event after `sequence`, or a change of place.
  absl::StatusOr<v1::FollowResponse> Follow(const std::string& id,
                                            uint64_t sequence,
                                            Seconds patience);
  // Waits up to `patience` for the job to finish.
  void AwaitEnd(const std::string& id, Seconds patience);
  absl::Status Acknowledge(const std::string& id, uint64_t sequence);
  absl::StatusOr<v1::CancelResponse> Cancel(const v1::CancelRequest& request);

  // For an unfinished job. Those that it has stay as they are. An error says
  // that it still lacks some.
  absl::Status GiveSecrets(const std::string& id, Secrets secrets);
  // Then it needs its files no more.
  bool HasFinished(const std::string& id) const;
  void CancelRevoked(const RevocationList& revocations);
  // The digests of the unfinished jobs' files.
  std::set<std::string> FilesInUse() const;
  // No job is unfinished.
  bool Idle() const;

  // These are for the one worker.

  struct Turn {
    v1::Job job;
    std::vector<v1::Outage> outages;
    // It only paused for a full disk, and needs no JobStarted.
    bool continued = false;
  };
  // Waits for a job, which is the running one until Release. Absent after
  // Shutdown.
  std::optional<Turn> Take();
  // Raised when the running job must end or the agent shuts down.
  const Interrupt& interrupt() const { return interrupt_; }
  // The running job's, as far as they have come.
  Secrets RunningSecrets() const;
  // Absent past the running job's last event.
  absl::StatusOr<std::optional<v1::Event>> ReadBack(uint64_t sequence) const;
  // After an error the event is kept, and the job must be released. It has
  // another turn once the event is on disk.
  absl::Status Append(const v1::Event& event);
  // For a folder that the running job needs. Its followers hear of a full disk,
  // until this or an Append succeeds.
  absl::Status MakeFolder(const Path& path);
  void SetProgress(const v1::Progress& progress);
  // The running reservation has the board, and its time counts.
  void BeginReservation();
  // Finishes the job if it was cancelled or its time is up, or with `outcome`
  // if that is an error other than Append's.
  void Release(const absl::Status& outcome,
               const std::string& not_restored = "");

  // Ends the jobs whose time is up, and writes what the disk had refused.
  // Returns how soon to do so again, if there is any need.
  std::optional<Seconds> Upkeep();
  // Does the upkeep until Shutdown. For a thread of its own.
  void KeepUp();

  // The running job stays unfinished, to go on at the next start.
  void Shutdown();

 private:
  JobQueue(Journal journal, QueueOptions options)
      : options_(std::move(options)), journal_(std::move(journal)) {}

  // These need either lock.
  TrackedJob* Find(const std::string& id);
  absl::StatusOr<v1::JournalHeader> FindBuried(const std::string& id) const;
  // The unfinished jobs in the order of their turns.
  std::vector<const TrackedJob*> Line() const;

  // These need `mutex_`.
  v1::Progress ProgressOf(const TrackedJob& job) const;
  v1::QueuedJob SummaryOf(const TrackedJob& job) const;
  absl::StatusOr<v1::FollowResponse> EventsAfter(const std::string& id,
                                                 uint64_t sequence);

  // These need `changing_`, and take `mutex_`.
  template <typename Change>
  void Publish(const Change& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
    if (running_ == nullptr || running_->journal.finished())
      ended_.notify_all();
  }
  absl::Status Add(v1::JournalHeader header);
  absl::Status Renew(TrackedJob& reservation, double reserve_s);
  void End(TrackedJob& job, v1::Event end);
  absl::Status Flush(TrackedJob& job);
  absl::Status SaveNotes(TrackedJob& job);
  void NoteStopping(TrackedJob& job);
  absl::Status Bury(const TrackedJob& job, bool dropped);
  // Whether a job may begin, with so many bytes more. Results never make room.
  absl::Status CheckRoom(uint64_t bytes) const;
  absl::Status WriteMakingRoom(
      const std::function<absl::Status()>& write) const;
  void RequestUpkeep();

  const QueueOptions options_;
  // A change holds `changing_` throughout and `mutex_` only to show its result,
  // so that heartbeats go on while an SD card stalls.
  std::mutex changing_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  // For those whom a round need not wake.
  std::condition_variable ended_;
  Journal journal_;
  // In order of arrival.
  std::list<TrackedJob> jobs_;
  TrackedJob* running_ = nullptr;
  // While its journal is being made, for which files may be deleted.
  const v1::Job* arriving_ = nullptr;
  Interrupt interrupt_;

  // These need `mutex_`.
  v1::Progress running_progress_;
  std::condition_variable upkeep_;
  bool upkeep_requested_ = false;
  bool shut_down_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_JOBS_JOB_QUEUE_H_
