#include "agent/queue/job_turns.h"

#include <utility>

#include "agent/storage/disk.h"
#include "common/base/status_macros.h"

namespace boardbench::queue {
namespace {

const TrackedJob* NextToRun(const JobList& jobs) {
  for (const TrackedJob& job : jobs.all) {
    if (job.can_run()) return &job;
  }
  return nullptr;
}

}  // namespace

std::optional<Turn> JobTurns::Take() {
  while (AwaitJob()) {
    const MutexLock changing(writer_.changing);
    const TrackedJob* job = NextToRun(writer_.jobs());
    if (job == nullptr) continue;
    if (std::optional<v1::Event> expiry = job->Expiry(table_.now())) {
      writer_.End(*job, *std::move(expiry));
      continue;
    }
    {
      const MutexLock lock(table_.mutex);
      if (table_.shut_down) break;
      table_.interrupt.Reset();
    }
    // Until the worker knows whether the board is free.
    writer_.SetRunning(job, job->is_reservation() ? v1::Progress::QUEUED
                                                  : v1::Progress::RUNNING);
    return Turn{
        .job = job->job(),
        .outages = {job->notes.outages().begin(), job->notes.outages().end()},
        .continued = job->started};
  }
  return std::nullopt;
}

bool JobTurns::AwaitJob() const {
  const MutexLock lock(table_.mutex);
  while (!table_.shut_down && NextToRun(table_.jobs()) == nullptr)
    table_.changed.Wait(table_.mutex);
  return !table_.shut_down;
}

v1::QueuedJob JobTurns::Summary() const {
  const MutexLock lock(table_.mutex);
  return table_.SummaryOf(*table_.jobs().running);
}

Secrets JobTurns::RunningSecrets() const {
  const MutexLock lock(table_.mutex);
  const TrackedJob* job = table_.jobs().running;
  if (job == nullptr) return {};
  const auto found = table_.secrets.find(job->job().id());
  return found == table_.secrets.end() ? Secrets() : found->second;
}

absl::StatusOr<std::optional<v1::Event>> JobTurns::ReadBack(
    uint64_t sequence) const {
  const MutexLock changing(writer_.changing);
  const storage::JobJournal& journal = writer_.jobs().running->journal;
  if (sequence > journal.last_sequence()) return std::nullopt;
  ASSIGN_OR_RETURN(v1::Event event, journal.Read(sequence));
  return event;
}

absl::Status JobTurns::Append(const v1::Event& event) {
  const MutexLock changing(writer_.changing);
  return writer_.Append(event);
}

absl::Status JobTurns::MakeFolder(const os::Path& path) {
  const MutexLock changing(writer_.changing);
  absl::Status made =
      writer_.WriteMakingRoom([&] { return os::MakeDirectories(path); });
  writer_.Change(*writer_.jobs().running, [&](TrackedJob& own) {
    own.failure = storage::IsDiskFull(made) ? made : absl::OkStatus();
  });
  return made;
}

void JobTurns::SetProgress(const v1::Progress& progress) {
  const MutexLock lock(table_.mutex);
  if (!IsSamePlace(progress, table_.running_progress))
    table_.changed.NotifyAll();
  table_.running_progress = progress;
  table_.progress_set_at = MonotonicClock().Now();
}

void JobTurns::BeginReservation() {
  const MutexLock changing(writer_.changing);
  const TrackedJob& job = *writer_.jobs().running;
  if (!job.notes.has_reserved_at_s()) {
    writer_.Change(job, [&](TrackedJob& own) {
      own.notes.set_reserved_at_s(own.Age(table_.now()).count());
    });
    // On a full disk it holds for this life of the agent.
    writer_.SaveNotes(job).IgnoreError();
  }
  writer_.SetRunning(&job, v1::Progress::RUNNING);
  table_.RequestUpkeep();
}

void JobTurns::Release(const absl::Status& outcome,
                       const std::string& not_restored) {
  const MutexLock changing(writer_.changing);
  const TrackedJob& job = *writer_.jobs().running;
  writer_.Change(job, [&](TrackedJob& own) {
    if (!outcome.ok() && own.open() && own.failure.ok())
      own.end = EndOfJob(v1::CASE_FAILED, std::string(outcome.message()));
    if (own.end)
      own.end->mutable_job_finished()->set_not_restored(not_restored);
  });
  writer_.SetRunning(nullptr, v1::Progress::STATE_UNSPECIFIED);
  writer_.Flush(job).IgnoreError();
  if (IsShutDown()) writer_.NoteStopping(job);
  table_.RequestUpkeep();
}

bool JobTurns::IsShutDown() const {
  const MutexLock lock(table_.mutex);
  return table_.shut_down;
}

}  // namespace boardbench::queue
