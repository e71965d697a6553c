#include "agent/queue/job_requests.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/rounds/admission.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/command/rules.h"

namespace boardbench::queue {
namespace {

absl::Status CheckSameJob(const v1::JournalHeader& known, const v1::Job& job) {
  if (known.job_digest() == storage::JobDigest(job)) return absl::OkStatus();
  return absl::AlreadyExistsError(
      absl::StrCat("another job has the id ", job.id()));
}

bool IsMeant(const TrackedJob& job, const v1::CancelRequest& request) {
  if (!request.has_selection()) return job.job().id() == request.job_id();
  const v1::CancelRequest::Selection& selection = request.selection();
  return (job.is_reservation() ? selection.reservations() : selection.jobs()) &&
         (selection.owner().empty() || selection.owner() == job.job().owner());
}

}  // namespace

absl::Status JobRequests::Submit(const v1::Job& job, Seconds spent,
                                 const rpc::Caller& caller) {
  RETURN_IF_ERROR(rounds::CheckJob(job));
  if (!std::isfinite(spent.count())) {
    return absl::InvalidArgumentError("the time spent is not a number");
  }
  const MutexLock changing(writer_.changing);
  if (const TrackedJob* known = writer_.jobs().Find(job.id()))
    return CheckSameJob(known->journal.header(), job);
  const absl::StatusOr<v1::JournalHeader> buried =
      journal_.FindTombstone(job.id());
  if (buried.ok()) return CheckSameJob(*buried, job);
  if (!absl::IsNotFound(buried.status())) return buried.status();

  for (const TrackedJob& other : writer_.jobs().all) {
    if (job.has_reserve_s() && other.is_reservation() && other.open() &&
        other.job().owner() == job.owner()) {
      return Renew(other, job.reserve_s());
    }
  }
  if (writer_.jobs().Line().size() >= kMaxUnfinishedJobs) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the device already has ", kMaxUnfinishedJobs,
        " jobs; try again later, or end them with `boardbench cancel --on`"));
  }
  v1::JournalHeader header;
  *header.mutable_job() = job;
  header.set_coordinator(caller.name);
  header.set_coordinator_generation(caller.generation);
  header.set_spent_s(std::max(0.0, spent.count()));
  *header.mutable_arrived() = table_.now();
  return writer_.Add(header);
}

absl::Status JobRequests::Renew(const TrackedJob& reservation,
                                double reserve_s) {
  writer_.Change(reservation, [&](TrackedJob& own) {
    own.notes.set_reserve_s(reserve_s);
    if (own.notes.has_reserved_at_s())
      own.notes.set_reserved_at_s(own.Age(table_.now()).count());
  });
  table_.RequestUpkeep();
  return writer_.SaveNotes(reservation);
}

absl::Status JobRequests::GiveSecrets(const std::string& id, Secrets secrets) {
  const MutexLock lock(table_.mutex);
  const TrackedJob* job = table_.jobs().Find(id);
  if (job == nullptr || !job->open()) return absl::OkStatus();
  Secrets& known = table_.secrets[id];
  known.merge(secrets);
  return command::CheckHasSecrets(job->job(), known);
}

absl::Status JobRequests::Acknowledge(const std::string& id,
                                      uint64_t sequence) {
  {
    const MutexLock lock(table_.mutex);
    const JobList& jobs = table_.jobs();
    // The worker lets go of a finished job at once.
    while (jobs.running != nullptr && jobs.running == jobs.Find(id) &&
           jobs.running->journal.finished()) {
      table_.changed.Wait(table_.mutex);
    }
    const TrackedJob* job = jobs.Find(id);
    if (job == nullptr) return journal_.FindTombstone(id).status();
    const uint64_t last = job->journal.last_sequence();
    if (sequence > last) return NoSuchEvent(id, sequence);
    if (sequence < last || !job->journal.finished()) return absl::OkStatus();
  }
  const MutexLock changing(writer_.changing);
  const TrackedJob* job = writer_.jobs().Find(id);
  return job == nullptr ? absl::OkStatus()
                        : writer_.Bury(*job, /*dropped=*/false);
}

absl::StatusOr<v1::CancelResponse> JobRequests::Cancel(
    const v1::CancelRequest& request) {
  const MutexLock changing(writer_.changing);
  if (!request.has_selection() &&
      writer_.jobs().Find(request.job_id()) == nullptr) {
    RETURN_IF_ERROR(journal_.FindTombstone(request.job_id()).status());
  }
  if (const TrackedJob* job = writer_.jobs().Find(request.job_id());
      request.discard() && job != nullptr && job != writer_.jobs().running &&
      job->journal.finished()) {
    RETURN_IF_ERROR(writer_.Bury(*job, /*dropped=*/true));
  }
  std::string reason = "the run was cancelled";
  if (!request.by().empty())
    reason +=
        " by " + ValidUtf8(request.by().substr(0, rounds::kMaxOwnerBytes));
  v1::CancelResponse response;
  std::vector<const TrackedJob*> meant;
  {
    const MutexLock lock(table_.mutex);
    for (const TrackedJob& job : writer_.jobs().all) {
      if (!job.open() || !IsMeant(job, request)) continue;
      *response.add_cancelled() = table_.SummaryOf(job);
      meant.push_back(&job);
    }
  }
  for (const TrackedJob* job : meant)
    writer_.End(*job, EndOfJob(v1::CASE_CANCELLED, reason));
  // The running job's end is journalled only once its round and its cleanup are
  // over. The answer must hold even if the agent does not live that long.
  for (const TrackedJob& job : writer_.jobs().all) {
    if (job.journal.finished() || !job.end || !IsMeant(job, request)) continue;
    const absl::Status saved =
        writer_.WriteMakingRoom([&journal = job.journal, &end = *job.end] {
          return journal.SaveEnd(end);
        });
    if (saved.ok()) continue;
    return absl::Status(
        saved.code(),
        absl::StrCat("the job is stopped, but would go on if the agent "
                     "restarted now: ",
                     saved.message()));
  }
  return response;
}

void JobRequests::CancelRevoked(const rpc::RevocationList& revocations) {
  const MutexLock changing(writer_.changing);
  for (const TrackedJob& job : writer_.jobs().all) {
    const v1::JournalHeader& header = job.journal.header();
    if (job.open() && revocations.Refuses({header.coordinator(),
                                           header.coordinator_generation()})) {
      writer_.End(
          job, EndOfJob(v1::CASE_CANCELLED,
                        absl::StrCat("the credentials of ",
                                     header.coordinator(), " were revoked")));
    }
  }
}

}  // namespace boardbench::queue
