// One job in the queue: its journal, its age, and what is yet to be written.
#ifndef BOARDBENCH_AGENT_QUEUE_TRACKED_JOB_H_
#define BOARDBENCH_AGENT_QUEUE_TRACKED_JOB_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "agent/storage/journal.h"
#include "common/base/clock.h"
#include "common/stats/job_tally.h"
#include "proto/agent.pb.h"

namespace boardbench::queue {

// The event that settles a job's unfinished cases.
v1::Event EndOfJob(v1::CaseStatus unfinished_status, const std::string& reason);

absl::Status NoSuchEvent(const std::string& id, uint64_t sequence);

struct TrackedJob {
  explicit TrackedJob(storage::JobJournal job_journal)
      : journal(std::move(job_journal)),
        notes(journal.LoadNotes()),
        tally(job()) {}

  const v1::Job& job() const { return journal.job(); }
  bool is_reservation() const { return job().has_reserve_s(); }
  // Nothing has decided how it ends.
  bool open() const { return !journal.finished() && !end; }
  bool can_run() const { return open() && failure.ok() && unwritten.empty(); }

  Seconds Age(const v1::Moment& now) const;
  // Each is absent if the job has no such bound.
  std::optional<Seconds> UntilDeadline(const v1::Moment& now) const;
  std::optional<Seconds> ReservedFor(const v1::Moment& now) const;
  // The job's last event, if its time is up.
  std::optional<v1::Event> Expiry(const v1::Moment& now) const;

  // Makes `notes` speak of now.
  void Update(const v1::Moment& now);
  // For an unfinished job that the agent finds as it starts.
  void NoteRestart(const v1::Moment& now);

  // Makes `tally` speak of a journal that the agent has found.
  void Recount();

  // All but its state and progress.
  v1::QueuedJob Summary(const v1::Moment& now) const;

  storage::JobJournal journal;
  v1::JobNotes notes;
  // Of the events so far, written or not. It needs the table's lock.
  stats::JobTally tally;
  // Events that wait for the disk, and then the end, once that is decided.
  std::deque<v1::Event> unwritten;
  std::optional<v1::Event> end;
  // Why they could not be written, for the job's followers.
  absl::Status failure;
  // This life of the agent has taken a JobStarted for it.
  bool started = false;
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_TRACKED_JOB_H_
