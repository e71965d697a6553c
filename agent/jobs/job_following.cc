// What the queue tells of its jobs. Acknowledge alone waits for the disk.

#include <tuple>

#include "absl/strings/str_cat.h"
#include "agent/jobs/job_queue.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"

namespace boardbench {
namespace {

absl::Status NoSuchEvent(const std::string& id, uint64_t sequence) {
  return absl::OutOfRangeError(
      absl::StrCat("the journal of job ", id, " has no event ", sequence));
}

absl::StatusOr<v1::FollowResponse> FollowBuried(const v1::JournalHeader& buried,
                                                const std::string& id,
                                                uint64_t sequence) {
  if (sequence == buried.final_sequence()) {
    v1::FollowResponse response;
    response.mutable_progress()->set_state(v1::Progress::FINISHED);
    return response;
  }
  if (!buried.dropped()) return NoSuchEvent(id, sequence + 1);
  return absl::DataLossError(
      "the results were discarded before they were collected; run again");
}

}  // namespace

void JobQueue::Describe(v1::DescribeResponse& response) const {
  const std::lock_guard lock(mutex_);
  response.set_epoch(journal_.epoch());
  for (const TrackedJob* job : Line()) {
    *response.add_queue() = SummaryOf(*job);
    if (job == running_) {
      response.set_running_owner(job->job().owner());
    } else {
      response.set_queued_jobs(response.queued_jobs() + 1);
    }
  }
}

absl::StatusOr<v1::FollowResponse> JobQueue::Follow(const std::string& id,
                                                    uint64_t sequence,
                                                    Seconds patience) {
  std::unique_lock lock(mutex_);
  std::optional<std::tuple<int, uint32_t, std::string>> first_place;
  changed_.wait_for(lock, patience, [&] {
    const TrackedJob* job = Find(id);
    if (shut_down_ || job == nullptr || job->journal.finished() ||
        !job->failure.ok() || job->journal.last_sequence() != sequence) {
      return true;
    }
    const v1::Progress progress = ProgressOf(*job);
    const std::tuple<int, uint32_t, std::string> place(
        progress.state(), progress.jobs_ahead(), progress.running_owner());
    if (!first_place) first_place = place;
    return place != first_place;
  });
  if (shut_down_) return absl::UnavailableError("the agent is shutting down");
  return EventsAfter(id, sequence);
}

void JobQueue::AwaitEnd(const std::string& id, Seconds patience) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, patience, [&] {
    const TrackedJob* job = Find(id);
    return shut_down_ || job == nullptr || job->journal.finished();
  });
}

absl::StatusOr<v1::FollowResponse> JobQueue::EventsAfter(const std::string& id,
                                                         uint64_t sequence) {
  const TrackedJob* job = Find(id);
  if (job == nullptr) {
    ASSIGN_OR_RETURN(const v1::JournalHeader buried, FindBuried(id));
    return FollowBuried(buried, id, sequence);
  }
  const uint64_t last = job->journal.last_sequence();
  if (sequence >= last) RETURN_IF_ERROR(job->failure);
  if (sequence > last) return NoSuchEvent(id, sequence);
  v1::FollowResponse response;
  for (size_t bytes = 0; sequence < last && bytes < kMaxEventBytes;) {
    absl::StatusOr<v1::Event> event = job->journal.Read(++sequence);
    // Bury has just deleted the file. NotFound would invite a new submission.
    if (absl::IsNotFound(event.status())) return NoSuchEvent(id, sequence);
    ASSIGN_OR_RETURN(*response.add_events(), std::move(event));
    bytes += response.events().rbegin()->ByteSizeLong();
  }
  *response.mutable_progress() = ProgressOf(*job);
  // A follower is told that the job is over only with its last event.
  if (sequence < last && job->journal.finished()) {
    response.mutable_progress()->set_state(v1::Progress::RUNNING);
  }
  return response;
}

absl::Status JobQueue::Acknowledge(const std::string& id, uint64_t sequence) {
  {
    std::unique_lock lock(mutex_);
    // The worker lets go of a finished job at once.
    changed_.wait(lock, [&] {
      return running_ == nullptr || running_ != Find(id) ||
             !running_->journal.finished();
    });
    TrackedJob* job = Find(id);
    if (job == nullptr) return FindBuried(id).status();
    const uint64_t last = job->journal.last_sequence();
    if (sequence > last) return NoSuchEvent(id, sequence);
    if (sequence < last || !job->journal.finished()) return absl::OkStatus();
  }
  const std::lock_guard changing(changing_);
  const TrackedJob* job = Find(id);
  return job == nullptr ? absl::OkStatus() : Bury(*job, /*dropped=*/false);
}

std::vector<const TrackedJob*> JobQueue::Line() const {
  std::vector<const TrackedJob*> line;
  if (running_ != nullptr && !running_->journal.finished())
    line.push_back(running_);
  for (const TrackedJob& job : jobs_) {
    if (job.open() && &job != running_) line.push_back(&job);
  }
  return line;
}

v1::Progress JobQueue::ProgressOf(const TrackedJob& job) const {
  v1::Progress progress;
  if (job.journal.finished()) {
    progress.set_state(v1::Progress::FINISHED);
    return progress;
  }
  if (&job == running_) return running_progress_;
  progress.set_state(v1::Progress::QUEUED);
  // The worker waits for the board before its first job, for a cleanup.
  if (running_ == nullptr &&
      running_progress_.state() == v1::Progress::WAITING_FOR_BOARD) {
    progress = running_progress_;
  }
  for (const TrackedJob* ahead : Line()) {
    if (ahead == &job) break;
    progress.set_jobs_ahead(progress.jobs_ahead() + 1);
    if (ahead != running_) continue;
    progress.set_running_owner(ahead->job().owner());
    if (const auto left = ahead->ReservedFor(options_.now()))
      progress.set_reserved_for_s(left->count());
  }
  return progress;
}

v1::QueuedJob JobQueue::SummaryOf(const TrackedJob& job) const {
  v1::QueuedJob summary = job.Summary(options_.now());
  const v1::Progress progress = ProgressOf(job);
  summary.set_state(progress.state());
  if (progress.has_remaining_s())
    summary.set_remaining_s(progress.remaining_s());
  return summary;
}

}  // namespace boardbench
