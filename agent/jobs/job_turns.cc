// What the queue does for its worker.

#include <functional>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/jobs/job_queue.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench {

std::optional<JobQueue::Turn> JobQueue::Take() {
  const auto next = [this] {
    return absl::c_find_if(jobs_, std::mem_fn(&TrackedJob::can_run));
  };
  while (true) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return shut_down_ || next() != jobs_.end(); });
    }
    const std::lock_guard changing(changing_);
    const auto job = next();
    if (job != jobs_.end()) {
      if (std::optional<v1::Event> expiry = job->Expiry(options_.now())) {
        End(*job, *std::move(expiry));
        continue;
      }
    }
    const std::lock_guard lock(mutex_);
    if (shut_down_) return std::nullopt;
    if (job == jobs_.end()) continue;
    running_ = &*job;
    // Until the worker knows whether the board is free.
    running_progress_.Clear();
    running_progress_.set_state(job->is_reservation() ? v1::Progress::QUEUED
                                                      : v1::Progress::RUNNING);
    interrupt_.Reset();
    changed_.notify_all();
    return Turn{
        .job = job->job(),
        .outages = {job->notes.outages().begin(), job->notes.outages().end()},
        .continued = job->started};
  }
}

Secrets JobQueue::RunningSecrets() const {
  const std::lock_guard lock(mutex_);
  return running_ == nullptr ? Secrets() : running_->secrets;
}

absl::StatusOr<std::optional<v1::Event>> JobQueue::ReadBack(
    uint64_t sequence) const {
  // Only the worker changes the running job's journal, so this needs no lock.
  if (sequence > running_->journal.last_sequence()) return std::nullopt;
  ASSIGN_OR_RETURN(v1::Event event, running_->journal.Read(sequence));
  return event;
}

absl::Status JobQueue::Append(const v1::Event& event) {
  const std::lock_guard changing(changing_);
  TrackedJob& job = *running_;
  // One that has begun may finish, or its measuring would be in vain.
  if (job.journal.last_sequence() == 0 && job.open() && !job.is_reservation()) {
    if (const absl::Status room = CheckRoom(0); !room.ok())
      End(job, EndOfJob(v1::CASE_FAILED, std::string(room.message())));
  }
  // The event has been paid for, so it is written even so.
  if (!event.has_job_finished() && job.open() &&
      job.journal.bytes() + event.ByteSizeLong() > options_.max_journal_bytes) {
    End(job,
        EndOfJob(v1::CASE_FAILED,
                 absl::StrCat("the agent's journal reached its cap of ",
                              FormatBytes(options_.max_journal_bytes),
                              "; take fewer rounds, or start the agent with a "
                              "larger --max-journal")));
  }
  Publish([&] {
    job.started = job.started || event.has_job_started();
    job.unwritten.push_back(event);
  });
  return Flush(job);
}

absl::Status JobQueue::MakeFolder(const Path& path) {
  const std::lock_guard changing(changing_);
  absl::Status made = WriteMakingRoom([&] { return MakeDirectories(path); });
  Publish(
      [&] { running_->failure = IsDiskFull(made) ? made : absl::OkStatus(); });
  return made;
}

void JobQueue::SetProgress(const v1::Progress& progress) {
  const std::lock_guard lock(mutex_);
  if (progress.state() != running_progress_.state() ||
      progress.jobs_ahead() != running_progress_.jobs_ahead() ||
      progress.running_owner() != running_progress_.running_owner()) {
    changed_.notify_all();
  }
  running_progress_ = progress;
}

void JobQueue::BeginReservation() {
  const std::lock_guard changing(changing_);
  if (!running_->notes.has_reserved_at_s()) {
    Publish([&] {
      running_->notes.set_reserved_at_s(running_->Age(options_.now()).count());
    });
    // On a full disk it holds for this life of the agent.
    SaveNotes(*running_).IgnoreError();
  }
  Publish([&] {
    running_progress_.Clear();
    running_progress_.set_state(v1::Progress::RUNNING);
  });
  RequestUpkeep();
}

void JobQueue::Release(const absl::Status& outcome,
                       const std::string& not_restored) {
  const std::lock_guard changing(changing_);
  TrackedJob& job = *running_;
  bool stopping = false;
  Publish([&] {
    stopping = shut_down_;
    running_ = nullptr;
    running_progress_.Clear();
    if (!outcome.ok() && job.open() && job.failure.ok()) {
      job.end = EndOfJob(v1::CASE_FAILED, std::string(outcome.message()));
    }
    if (job.end)
      job.end->mutable_job_finished()->set_not_restored(not_restored);
  });
  Flush(job).IgnoreError();
  if (stopping) NoteStopping(job);
  RequestUpkeep();
}

void JobQueue::NoteStopping(TrackedJob& job) {
  if (!job.open() || job.notes.stopping()) return;
  Publish([&] { job.notes.set_stopping(true); });
  SaveNotes(job).IgnoreError();
}

void JobQueue::Shutdown() {
  // Before any wait for the disk: the runner may have had the same signal, and
  // its end must not be taken for a crash.
  {
    const std::lock_guard lock(mutex_);
    shut_down_ = true;
    interrupt_.Raise();
    changed_.notify_all();
    ended_.notify_all();
    upkeep_.notify_all();
  }
  // A service manager may not wait for the job's cleanups, and so for Release.
  const std::lock_guard changing(changing_);
  if (running_ != nullptr) NoteStopping(*running_);
}

}  // namespace boardbench
