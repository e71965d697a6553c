#include "agent/queue/tracked_job.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "agent/queue/moment.h"
#include "common/base/text.h"

namespace boardbench::queue {

v1::Event EndOfJob(v1::CaseStatus unfinished_status,
                   const std::string& reason) {
  v1::Event event;
  event.mutable_job_finished()->set_unfinished_status(unfinished_status);
  event.mutable_job_finished()->set_reason(reason);
  return event;
}

absl::Status NoSuchEvent(const std::string& id, uint64_t sequence) {
  return absl::OutOfRangeError(
      absl::StrCat("the journal of job ", id, " has no event ", sequence));
}

Seconds TrackedJob::Age(const v1::Moment& now) const {
  return Seconds(notes.age_s()) + TimeBetween(notes.at(), now);
}

std::optional<Seconds> TrackedJob::UntilDeadline(const v1::Moment& now) const {
  if (!job().has_deadline_s()) return std::nullopt;
  return std::max(Seconds::zero(), Seconds(job().deadline_s()) - Age(now));
}

std::optional<Seconds> TrackedJob::ReservedFor(const v1::Moment& now) const {
  if (!is_reservation()) return std::nullopt;
  const Seconds length(notes.reserve_s());
  if (!notes.has_reserved_at_s()) return length;
  return std::max(Seconds::zero(),
                  Seconds(notes.reserved_at_s()) + length - Age(now));
}

std::optional<v1::Event> TrackedJob::Expiry(const v1::Moment& now) const {
  if (ReservedFor(now) == Seconds::zero())
    return EndOfJob(v1::CASE_STATUS_UNSPECIFIED, "");
  if (UntilDeadline(now) != Seconds::zero()) return std::nullopt;
  return EndOfJob(v1::CASE_TIMEOUT,
                  absl::StrCat("the run's deadline of ",
                               FormatWait(Seconds(job().deadline_s())),
                               journal.last_sequence() == 0
                                   ? " passed before the device was free"
                                   : " passed",
                               "; raise --deadline"));
}

void TrackedJob::Update(const v1::Moment& now) {
  notes.set_age_s(Age(now).count());
  *notes.mutable_at() = now;
}

void TrackedJob::NoteRestart(const v1::Moment& now) {
  constexpr int kOutagesKept = 256;
  // A follower may have had the lost events, so their numbers are not reused.
  unwritten.resize(journal.lost_events());
  const uint64_t last = journal.last_sequence() + unwritten.size();
  auto& outages = *notes.mutable_outages();
  // With no new event, it was still waiting for its turn.
  if (last > (outages.empty() ? 0 : outages.rbegin()->after_sequence())) {
    if (outages.size() >= kOutagesKept) outages.erase(outages.begin());
    v1::Outage& outage = *outages.Add();
    outage.set_after_sequence(last);
    outage.set_rebooted(journal.header().has_arrived() &&
                        notes.at().boot_id() != now.boot_id());
    outage.set_orderly(notes.stopping());
  }
  notes.set_stopping(false);
  Update(now);
}

// Better no estimate than one from a part of the rounds.
void TrackedJob::Recount() {
  const absl::StatusOr<v1::Job> whole = journal.ReadJob();
  if (!whole.ok()) return;
  tally = stats::JobTally(*whole);
  for (uint64_t sequence = 1; sequence <= journal.last_sequence(); ++sequence) {
    const absl::StatusOr<v1::Event> event = journal.Read(sequence);
    if (!event.ok()) {
      tally = {};
      return;
    }
    tally.Apply(*event);
  }
}

v1::QueuedJob TrackedJob::Summary(const v1::Moment& now) const {
  v1::QueuedJob summary;
  summary.set_id(job().id());
  summary.set_owner(job().owner());
  summary.set_cases(journal.case_count());
  summary.set_coordinator(journal.header().coordinator());
  if (const auto left = ReservedFor(now))
    summary.set_reserved_for_s(left->count());
  if (const auto left = UntilDeadline(now))
    summary.set_deadline_in_s(left->count());
  return summary;
}

}  // namespace boardbench::queue
