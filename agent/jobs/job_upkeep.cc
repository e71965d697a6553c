// The queue's dealings with the disk and the clock.

#include <algorithm>
#include <chrono>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "agent/jobs/job_queue.h"
#include "agent/process/log.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

// The clock that waits stands still while the machine sleeps; ages do not.
constexpr Seconds kLongestWait{5};
constexpr Seconds kDiskRetry{1};
// The most of a job's age that a power cut can lose.
constexpr Seconds kNotesInterval{60};

}  // namespace

absl::Status JobQueue::WriteMakingRoom(
    const std::function<absl::Status()>& write) const {
  absl::Status written = write();
  if (!IsDiskFull(written)) return written;
  options_.free_disk();
  return ExplainFullDisk(write());
}

absl::Status JobQueue::Add(v1::JournalHeader header) {
  // Nobody collects a reservation, and it adds no results.
  if (!header.job().has_reserve_s())
    RETURN_IF_ERROR(CheckRoom(header.ByteSizeLong()));
  RETURN_IF_ERROR(WriteMakingRoom([&] {
    ASSIGN_OR_RETURN(JobJournal added, journal_.Add(header));
    TrackedJob job(std::move(added));
    Publish([&] { jobs_.push_back(std::move(job)); });
    return absl::OkStatus();
  }));
  RequestUpkeep();
  return absl::OkStatus();
}

void JobQueue::End(TrackedJob& job, v1::Event end) {
  Publish([&] { job.end = std::move(end); });
  if (&job == running_) {
    interrupt_.Raise();
    return;
  }
  // Its followers hear of a failure, and the upkeep tries again.
  Flush(job).IgnoreError();
  RequestUpkeep();
}

absl::Status JobQueue::Flush(TrackedJob& job) {
  absl::Status written;
  while (written.ok() && !job.journal.finished()) {
    const bool is_end = job.unwritten.empty();
    // The worker may still have a round to add.
    if (is_end && (!job.end || &job == running_)) break;
    written = WriteMakingRoom([&] {
      return job.journal.Append(is_end ? *job.end : job.unwritten.front(),
                                mutex_);
    });
    if (written.ok() && !is_end) Publish([&] { job.unwritten.pop_front(); });
  }
  if (!written.ok() && job.failure.ok()) {
    Log(absl::StrCat("job ", job.job().id(), " waits: ", written.message()));
  }
  Publish([&] {
    job.failure = written;
    if (job.journal.finished()) job.secrets.clear();
  });
  return written;
}

absl::Status JobQueue::SaveNotes(TrackedJob& job) {
  Publish([&] { job.Update(options_.now()); });
  return WriteMakingRoom([&] { return job.journal.SaveNotes(job.notes); });
}

absl::Status JobQueue::Bury(const TrackedJob& job, bool dropped) {
  RETURN_IF_ERROR(journal_.Bury(job.journal, dropped));
  Publish([&] {
    jobs_.erase(absl::c_find_if(
        jobs_, [&](const TrackedJob& other) { return &other == &job; }));
  });
  return absl::OkStatus();
}

absl::Status JobQueue::CheckRoom(uint64_t bytes) const {
  std::vector<const TrackedJob*> uncollected;
  for (const TrackedJob& job : jobs_) {
    bytes += job.journal.bytes();
    if (job.journal.finished()) uncollected.push_back(&job);
  }
  const bool fits = bytes <= options_.max_journal_bytes;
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
                          FormatBytes(options_.max_journal_bytes), "; ", remedy,
                          ", or start the agent with a larger --max-journal"));
}

std::optional<Seconds> JobQueue::Upkeep() {
  const std::lock_guard changing(changing_);
  std::optional<Seconds> again;
  const auto again_within = [&](std::optional<Seconds> time) {
    if (time) again = std::min(*time, again.value_or(kLongestWait));
  };
  for (auto next = jobs_.begin(); next != jobs_.end();) {
    TrackedJob& job = *next++;
    const v1::Moment now = options_.now();
    if (job.open() && (job.is_reservation() || job.job().has_deadline_s())) {
      if (std::optional<v1::Event> expiry = job.Expiry(now)) {
        End(job, *std::move(expiry));
      } else {
        again_within(job.UntilDeadline(now));
        again_within(job.ReservedFor(now));
        if (TimeBetween(job.notes.at(), now) >= kNotesInterval)
          SaveNotes(job).IgnoreError();
      }
    }
    if (&job == running_) continue;
    if (!job.journal.finished() && !job.can_run() && !Flush(job).ok())
      again_within(kDiskRetry);
    // Nobody comes to collect a reservation.
    if (job.journal.finished() && job.is_reservation())
      Bury(job, /*dropped=*/false).IgnoreError();
  }
  return again;
}

void JobQueue::RequestUpkeep() {
  const std::lock_guard lock(mutex_);
  upkeep_requested_ = true;
  upkeep_.notify_all();
}

void JobQueue::KeepUp() {
  while (true) {
    const std::optional<Seconds> again = Upkeep();
    std::unique_lock lock(mutex_);
    const auto woken = [this] { return shut_down_ || upkeep_requested_; };
    if (again) {
      upkeep_.wait_for(lock, *again, woken);
    } else {
      upkeep_.wait(lock, woken);
    }
    if (shut_down_) return;
    upkeep_requested_ = false;
  }
}

}  // namespace boardbench
