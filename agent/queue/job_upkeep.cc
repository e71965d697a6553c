#include "agent/queue/job_upkeep.h"

#include <algorithm>
#include <utility>

namespace boardbench::queue {
namespace {

// The clock that waits stands still while the machine sleeps; ages do not.
constexpr Seconds kLongestWait{5};
constexpr Seconds kDiskRetry{1};
// The most of a job's age that a power cut can lose.
constexpr Seconds kNotesInterval{60};

}  // namespace

std::optional<Seconds> JobUpkeep::RunOnce() {
  const MutexLock changing(writer_.changing);
  std::optional<Seconds> again;
  const auto again_within = [&](std::optional<Seconds> time) {
    if (time) again = std::min(*time, again.value_or(kLongestWait));
  };
  for (auto next = writer_.jobs().all.begin();
       next != writer_.jobs().all.end();) {
    const TrackedJob& job = *next++;
    const v1::Moment now = table_.now();
    if (job.open() && (job.is_reservation() || job.job().has_deadline_s())) {
      if (std::optional<v1::Event> expiry = job.Expiry(now)) {
        writer_.End(job, *std::move(expiry));
      } else {
        again_within(job.UntilDeadline(now));
        again_within(job.ReservedFor(now));
        if (TimeBetween(job.notes.at(), now) >= kNotesInterval)
          writer_.SaveNotes(job).IgnoreError();
      }
    }
    if (&job == writer_.jobs().running) continue;
    if (!job.journal.finished() && !job.can_run() && !writer_.Flush(job).ok())
      again_within(kDiskRetry);
    // Nobody comes to collect a reservation.
    if (job.journal.finished() && job.is_reservation())
      writer_.Bury(job, /*dropped=*/false).IgnoreError();
  }
  return again;
}

void JobUpkeep::Run() {
  while (true) {
    const std::optional<Seconds> again = RunOnce();
    const Instant due =
        After(MonotonicClock().Now(), again.value_or(Seconds()));
    const MutexLock lock(table_.mutex);
    while (!table_.shut_down &&
           !std::exchange(table_.upkeep_requested, false)) {
      if (!again) {
        table_.upkeep.Wait(table_.mutex);
      } else if (!table_.upkeep.WaitUntil(table_.mutex, due)) {
        break;
      }
    }
    if (table_.shut_down) return;
  }
}

}  // namespace boardbench::queue
