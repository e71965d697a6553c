#include "agent/job_queue.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/admission.h"
#include "common/limits.h"
#include "common/status_macros.h"

namespace boardbench {
namespace {

v1::Event CancelledEvent() {
  v1::Event event;
  event.mutable_job_finished()->set_unfinished_status(v1::CASE_CANCELLED);
  event.mutable_job_finished()->set_reason("the run was cancelled");
  return event;
}

absl::Status CheckSameJob(const v1::JournalHeader& known, const v1::Job& job) {
  if (known.job_digest() == JobDigest(job)) return absl::OkStatus();
  return absl::AlreadyExistsError(
      absl::StrCat("another job has the id ", job.id()));
}

absl::Status NoSuchEvent(const std::string& id, uint64_t sequence) {
  return absl::OutOfRangeError(
      absl::StrCat("the journal of job ", id, " has no event ", sequence));
}

}  // namespace

absl::StatusOr<std::unique_ptr<JobQueue>> JobQueue::Open(
    const Path& directory) {
  ASSIGN_OR_RETURN(Journal journal, Journal::Open(directory));
  ASSIGN_OR_RETURN(std::vector<JobJournal> jobs, journal.Recover());
  std::unique_ptr<JobQueue> queue(new JobQueue(std::move(journal)));
  for (JobJournal& job : jobs) queue->entries_.push_back({std::move(job)});
  return queue;
}

void JobQueue::Describe(v1::DescribeResponse& response) const {
  const std::lock_guard lock(mutex_);
  response.set_epoch(journal_.epoch());
  if (running_ != nullptr && running_->pending()) {
    response.set_running_owner(running_->journal.job().owner());
  }
  response.set_queued_jobs(absl::c_count_if(entries_, [&](const Entry& entry) {
    return entry.pending() && &entry != running_;
  }));
}

absl::Status JobQueue::Submit(const v1::Job& job) {
  RETURN_IF_ERROR(CheckJob(job));
  const std::lock_guard lock(mutex_);
  if (const Entry* known = Find(job.id())) {
    return CheckSameJob(known->journal.header(), job);
  }
  const absl::StatusOr<v1::JournalHeader> buried = FindBuried(job.id());
  if (buried.ok()) return CheckSameJob(*buried, job);
  if (!absl::IsNotFound(buried.status())) return buried.status();

  const size_t pending =
      absl::c_count_if(entries_, std::mem_fn(&Entry::pending));
  if (pending >= kMaxUnfinishedJobs) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the device already has ", pending, " jobs; try again later"));
  }
  ASSIGN_OR_RETURN(JobJournal added, journal_.Add(job));
  entries_.push_back({std::move(added)});
  changed_.notify_all();
  return absl::OkStatus();
}

absl::StatusOr<v1::FollowResponse> JobQueue::Follow(const std::string& id,
                                                    uint64_t sequence,
                                                    Seconds patience) {
  std::unique_lock lock(mutex_);
  std::optional<v1::Progress::State> first_state;
  changed_.wait_for(lock, patience, [&] {
    const Entry* entry = Find(id);
    if (shut_down_ || entry == nullptr || !entry->pending() ||
        entry->journal.last_sequence() != sequence) {
      return true;
    }
    const v1::Progress::State state = ProgressOf(*entry).state();
    if (!first_state) first_state = state;
    return state != first_state;
  });
  if (shut_down_) return absl::UnavailableError("the agent is shutting down");
  return EventsAfter(id, sequence);
}

absl::StatusOr<v1::FollowResponse> JobQueue::EventsAfter(const std::string& id,
                                                         uint64_t sequence) {
  v1::FollowResponse response;
  const Entry* entry = Find(id);
  if (entry == nullptr) {
    ASSIGN_OR_RETURN(const v1::JournalHeader buried, FindBuried(id));
    if (sequence != buried.final_sequence())
      return NoSuchEvent(id, sequence + 1);
    response.mutable_progress()->set_state(v1::Progress::FINISHED);
    return response;
  }
  const uint64_t last = entry->journal.last_sequence();
  if (sequence > last) return NoSuchEvent(id, sequence);
  if (sequence == last) RETURN_IF_ERROR(entry->failure);
  for (size_t bytes = 0; sequence < last && bytes < kMaxEventBytes;) {
    ASSIGN_OR_RETURN(*response.add_events(), entry->journal.Read(++sequence));
    bytes += response.events().rbegin()->ByteSizeLong();
  }
  *response.mutable_progress() = ProgressOf(*entry);
  // A follower is told that the job is over only with its last event.
  if (sequence < last && entry->journal.finished()) {
    response.mutable_progress()->set_state(v1::Progress::RUNNING);
  }
  return response;
}

absl::Status JobQueue::Acknowledge(const std::string& id, uint64_t sequence) {
  std::unique_lock lock(mutex_);
  // The worker lets go of a finished job at once.
  changed_.wait(lock, [&] {
    return running_ == nullptr || running_ != Find(id) ||
           !running_->journal.finished();
  });
  const Entry* entry = Find(id);
  if (entry == nullptr) return FindBuried(id).status();
  const uint64_t last = entry->journal.last_sequence();
  if (sequence > last) return NoSuchEvent(id, sequence);
  if (sequence < last || !entry->journal.finished()) return absl::OkStatus();
  RETURN_IF_ERROR(journal_.Bury(entry->journal));
  entries_.remove_if([&](const Entry& other) { return &other == entry; });
  return absl::OkStatus();
}

absl::Status JobQueue::Cancel(const std::string& id) {
  const std::lock_guard lock(mutex_);
  Entry* entry = Find(id);
  if (entry == nullptr) return FindBuried(id).status();
  if (entry->journal.finished()) return absl::OkStatus();
  if (entry == running_) {
    entry->cancelled = true;
    interrupt_.Raise();
    return absl::OkStatus();
  }
  changed_.notify_all();
  return entry->journal.Append(CancelledEvent());
}

std::optional<v1::Job> JobQueue::Take() {
  std::unique_lock lock(mutex_);
  auto next = entries_.end();
  changed_.wait(lock, [&] {
    next = absl::c_find_if(entries_, std::mem_fn(&Entry::pending));
    return shut_down_ || next != entries_.end();
  });
  if (shut_down_) return std::nullopt;
  running_ = &*next;
  running_progress_.Clear();
  running_progress_.set_state(v1::Progress::RUNNING);
  interrupt_.Reset();
  return running_->journal.job();
}

absl::StatusOr<std::optional<v1::Event>> JobQueue::ReadBack(
    uint64_t sequence) const {
  const std::lock_guard lock(mutex_);
  if (sequence > running_->journal.last_sequence()) return std::nullopt;
  ASSIGN_OR_RETURN(v1::Event event, running_->journal.Read(sequence));
  return event;
}

absl::Status JobQueue::Append(const v1::Event& event) {
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
  return running_->journal.Append(event);
}

void JobQueue::SetProgress(const v1::Progress& progress) {
  const std::lock_guard lock(mutex_);
  if (progress.state() != running_progress_.state()) changed_.notify_all();
  running_progress_ = progress;
}

void JobQueue::Release(absl::Status outcome) {
  const std::lock_guard lock(mutex_);
  Entry& entry = *std::exchange(running_, nullptr);
  if (entry.cancelled && !entry.journal.finished()) {
    outcome = entry.journal.Append(CancelledEvent());
  }
  entry.failure = std::move(outcome);
  changed_.notify_all();
}

void JobQueue::Shutdown() {
  const std::lock_guard lock(mutex_);
  shut_down_ = true;
  interrupt_.Raise();
  changed_.notify_all();
}

JobQueue::Entry* JobQueue::Find(const std::string& id) {
  for (Entry& entry : entries_) {
    if (entry.journal.job().id() == id) return &entry;
  }
  return nullptr;
}

absl::StatusOr<v1::JournalHeader> JobQueue::FindBuried(
    const std::string& id) const {
  if (IsValidId(id)) {
    absl::StatusOr<v1::JournalHeader> tombstone = journal_.FindTombstone(id);
    if (!absl::IsNotFound(tombstone.status())) return tombstone;
  }
  return absl::NotFoundError("the agent has no such job");
}

v1::Progress JobQueue::ProgressOf(const Entry& entry) const {
  v1::Progress progress;
  if (entry.journal.finished()) {
    progress.set_state(v1::Progress::FINISHED);
    return progress;
  }
  if (&entry == running_) return running_progress_;
  progress.set_state(v1::Progress::QUEUED);
  for (auto ahead = entries_.begin(); &*ahead != &entry; ++ahead) {
    if (ahead->pending()) progress.set_jobs_ahead(progress.jobs_ahead() + 1);
  }
  if (running_ != nullptr) {
    progress.set_running_owner(running_->journal.job().owner());
  }
  return progress;
}

}  // namespace boardbench
