#include "agent/queue/job_writer.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "agent/process/log.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::queue {

absl::Status JobWriter::Recover() {
  const MutexLock lock(changing);
  ASSIGN_OR_RETURN(std::vector<storage::JobJournal> found, journal_->Recover());
  size_t ended = std::ranges::count_if(found, &storage::JobJournal::finished);
  for (storage::JobJournal& journal : found) {
    TrackedJob job(std::move(journal));
    // Now, since reading it later might disturb a job.
    if (!job.journal.finished() || ended-- <= kMostTalliedEnded) job.Recount();
    if (!job.journal.finished()) {
      job.end = job.journal.LoadEnd();
      job.NoteRestart(table_.now());
      // On a full disk they hold for this life of the agent.
      SaveNotes(job).IgnoreError();
    }
    Publish([&](JobList& list) { list.all.push_back(std::move(job)); });
  }
  return absl::OkStatus();
}

absl::Status JobWriter::Add(const v1::JournalHeader& header) {
  // Nobody collects a reservation, and it adds no results.
  if (!header.job().has_reserve_s())
    RETURN_IF_ERROR(CheckRoom(header.ByteSizeLong()));
  Publish([&](JobList& list) { list.arriving = &header.job(); });
  std::optional<TrackedJob> job;
  absl::Status written = WriteMakingRoom([&, journal = journal_] {
    ASSIGN_OR_RETURN(storage::JobJournal added, journal->Add(header));
    job.emplace(std::move(added));
    return absl::OkStatus();
  });
  Publish([&](JobList& list) {
    list.arriving = nullptr;
    if (job) list.all.push_back(*std::move(job));
  });
  table_.RequestUpkeep();
  return written;
}

void JobWriter::SetRunning(const TrackedJob* job, v1::Progress::State state) {
  const MutexLock lock(table_.mutex);
  table_.jobs_.running = job;
  table_.running_progress.Clear();
  table_.running_progress.set_state(state);
  Announce();
}

absl::Status JobWriter::Append(const v1::Event& event) {
  const TrackedJob& job = *jobs().running;
  // One that has begun may finish, or its measuring would be in vain.
  if (job.journal.last_sequence() == 0 && job.open() && !job.is_reservation()) {
    if (const absl::Status room = CheckRoom(0, &job); !room.ok())
      End(job, EndOfJob(v1::CASE_FAILED, std::string(room.message())));
  }
  // The event has been paid for, so it is written even so.
  if (!event.has_job_finished() && job.open() &&
      job.journal.bytes() + event.ByteSizeLong() > max_bytes_) {
    End(job,
        EndOfJob(v1::CASE_FAILED,
                 absl::StrCat("the agent's journal reached its cap of ",
                              FormatBytes(max_bytes_),
                              "; take fewer rounds, or start the agent with a "
                              "larger --max-journal")));
  }

  Change(job, [&](TrackedJob& own) {
    own.started = own.started || event.has_job_started();
    own.unwritten.push_back(event);
    own.tally.Apply(event);
  });
  return Flush(job);
}

void JobWriter::End(const TrackedJob& job, v1::Event end) {
  Change(job, [&](TrackedJob& own) { own.end = std::move(end); });
  if (&job == jobs().running) {
    table_.interrupt.Raise();
    return;
  }
  // After a failure the upkeep tries again.
  Flush(job).IgnoreError();
  table_.RequestUpkeep();
}

absl::Status JobWriter::Flush(const TrackedJob& job) {
  absl::Status written;
  while (written.ok() && !job.journal.finished()) {
    const bool is_end = job.unwritten.empty();
    // The worker may still have a round to add.
    if (is_end && (!job.end || &job == jobs().running)) break;
    if (is_end) Change(job, [](TrackedJob& own) { own.tally.Apply(*own.end); });
    written = WriteMakingRoom([&] {
      return Own(job).journal.Append(is_end ? *job.end : job.unwritten.front(),
                                     table_.mutex);
    });
    if (written.ok() && !is_end)
      Change(job, [](TrackedJob& own) { own.unwritten.pop_front(); });
  }
  if (!written.ok() && job.failure.ok()) {
    process::Log(
        absl::StrCat("job ", job.job().id(), " waits: ", written.message()));
  }
  const MutexLock lock(table_.mutex);
  Own(job).failure = written;
  if (job.journal.finished()) {
    table_.secrets.erase(job.job().id());
    const std::vector<const TrackedJob*> ended = table_.jobs_.Ended();
    for (size_t i = kMostTalliedEnded; i < ended.size(); ++i)
      Own(*ended[i]).tally = {};
  }
  Announce();
  return written;
}

absl::Status JobWriter::SaveNotes(const TrackedJob& job) {
  Change(job, [&](TrackedJob& own) { own.Update(table_.now()); });
  return WriteMakingRoom([&] { return job.journal.SaveNotes(job.notes); });
}

void JobWriter::NoteStopping(const TrackedJob& job) {
  if (!job.open() || job.notes.stopping()) return;
  Change(job, [](TrackedJob& own) { own.notes.set_stopping(true); });
  SaveNotes(job).IgnoreError();
}

absl::Status JobWriter::Bury(const TrackedJob& job, bool dropped) {
  RETURN_IF_ERROR(journal_->Bury(job.journal, dropped));
  Publish([&](JobList& list) {
    list.all.remove_if([&](const TrackedJob& other) { return &other == &job; });
  });
  return absl::OkStatus();
}

absl::Status JobWriter::WriteMakingRoom(
    const std::function<absl::Status()>& write) const {
  absl::Status written = write();
  if (!storage::IsDiskFull(written)) return written;
  free_disk_();
  return storage::ExplainFullDisk(write());
}

void JobWriter::Announce() {
  table_.changed.NotifyAll();
  const TrackedJob* running = table_.jobs_.running;
  if (running == nullptr || running->journal.finished())
    table_.ended.NotifyAll();
}

absl::Status JobWriter::CheckRoom(uint64_t bytes,
                                  const TrackedJob* admitted) const {
  std::vector<const TrackedJob*> uncollected;
  for (const TrackedJob& job : jobs().all) {
    if (&job != admitted) bytes += job.journal.bytes();
    if (job.journal.finished()) uncollected.push_back(&job);
  }
  const bool fits = bytes <= max_bytes_;
  if (fits && uncollected.size() < kMaxUncollectedJobs) return absl::OkStatus();
  std::string remedy = "try again later";
  if (!uncollected.empty()) {
    const v1::Job& oldest = uncollected.front()->job();
    remedy = absl::Substitute(
        "it holds $0 that nobody has collected, the oldest being $1 of $2. "
        "Collect that with `boardbench resume $1`, or give it up with "
        "`boardbench cancel $1 --on DEVICE --discard`",
        Count(uncollected.size(), "run"), oldest.id(), oldest.owner());
  }
  return absl::ResourceExhaustedError(
      fits ? absl::StrCat("the agent's journal is full; ", remedy)
           : absl::StrCat("the agent's journal has no room under its cap of ",
                          FormatBytes(max_bytes_), "; ", remedy,
                          ", or start the agent with a larger --max-journal"));
}

}  // namespace boardbench::queue
