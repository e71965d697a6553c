#include "agent/queue/job_table.h"

namespace boardbench::queue {

const TrackedJob* JobList::Find(const std::string& id) const {
  for (const TrackedJob& job : all) {
    if (job.job().id() == id) return &job;
  }
  return nullptr;
}

std::vector<const TrackedJob*> JobList::Line() const {
  std::vector<const TrackedJob*> line;
  if (running != nullptr && !running->journal.finished())
    line.push_back(running);
  for (const TrackedJob& job : all) {
    if (job.open() && &job != running) line.push_back(&job);
  }
  return line;
}

std::vector<const TrackedJob*> JobList::Ended() const {
  std::vector<const TrackedJob*> ended;
  for (auto job = all.rbegin(); job != all.rend(); ++job) {
    if (!job->is_reservation() &&
        (job->journal.finished() || (!job->open() && &*job != running)))
      ended.push_back(&*job);
  }
  return ended;
}

v1::Progress JobTable::ProgressOf(const TrackedJob& job) const {
  v1::Progress progress;
  if (job.journal.finished()) {
    progress.set_state(v1::Progress::FINISHED);
    return progress;
  }
  if (&job == jobs_.running) return running_progress;
  progress.set_state(v1::Progress::QUEUED);
  // The worker waits for the board before its first job, for a cleanup.
  if (jobs_.running == nullptr &&
      running_progress.state() == v1::Progress::WAITING_FOR_BOARD) {
    progress = running_progress;
  }
  for (const TrackedJob* ahead : jobs_.Line()) {
    if (ahead == &job) break;
    progress.set_jobs_ahead(progress.jobs_ahead() + 1);
    if (ahead != jobs_.running) continue;
    progress.set_running_owner(ahead->job().owner());
    if (const auto left = ahead->ReservedFor(now()))
      progress.set_reserved_for_s(left->count());
  }
  return progress;
}

v1::QueuedJob JobTable::SummaryOf(const TrackedJob& job) const {
  v1::QueuedJob summary = job.Summary(now());
  const v1::Progress progress = ProgressOf(job);
  summary.set_state(progress.state());
  if (progress.has_remaining_s())
    summary.set_remaining_s(progress.remaining_s());
  return summary;
}

void JobTable::RequestUpkeep() {
  const MutexLock lock(mutex);
  upkeep_requested = true;
  upkeep.NotifyAll();
}

void JobTable::Shutdown() {
  const MutexLock lock(mutex);
  shut_down = true;
  interrupt.Raise();
  changed.NotifyAll();
  ended.NotifyAll();
  upkeep.NotifyAll();
}

}  // namespace boardbench::queue
