// What coordinators ask of the queue. Its disk and clock are in job_upkeep.cc,
// its followers in job_following.cc, and its worker in job_turns.cc.

#include "agent/jobs/job_queue.h"

#include <algorithm>
#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/rounds/admission.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

absl::Status CheckSameJob(const v1::JournalHeader& known, const v1::Job& job) {
  if (known.job_digest() == JobDigest(job)) return absl::OkStatus();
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

absl::StatusOr<std::unique_ptr<JobQueue>> JobQueue::Open(const Path& directory,
                                                         QueueOptions options) {
  ASSIGN_OR_RETURN(Journal journal, Journal::Open(directory));
  ASSIGN_OR_RETURN(std::vector<JobJournal> jobs, journal.Recover());
  std::unique_ptr<JobQueue> queue(
      new JobQueue(std::move(journal), std::move(options)));
  for (JobJournal& job : jobs) queue->jobs_.emplace_back(std::move(job));
  for (TrackedJob& job : queue->jobs_) {
    if (job.journal.finished()) continue;
    job.end = job.journal.LoadEnd();
    job.NoteRestart(queue->options_.now());
    // On a full disk they hold for this life of the agent.
    queue->SaveNotes(job).IgnoreError();
  }
  queue->Upkeep();
  return queue;
}

absl::Status JobQueue::Submit(const v1::Job& job, Seconds spent,
                              const Caller& caller) {
  RETURN_IF_ERROR(CheckJob(job));
  if (!std::isfinite(spent.count())) {
    return absl::InvalidArgumentError("the time spent is not a number");
  }
  const std::lock_guard changing(changing_);
  if (const TrackedJob* known = Find(job.id()))
    return CheckSameJob(known->journal.header(), job);
  const absl::StatusOr<v1::JournalHeader> buried = FindBuried(job.id());
  if (buried.ok()) return CheckSameJob(*buried, job);
  if (!absl::IsNotFound(buried.status())) return buried.status();

  for (TrackedJob& other : jobs_) {
    if (job.has_reserve_s() && other.is_reservation() && other.open() &&
        other.job().owner() == job.owner()) {
      return Renew(other, job.reserve_s());
    }
  }
  if (Line().size() >= kMaxUnfinishedJobs) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the device already has ", kMaxUnfinishedJobs,
        " jobs; try again later, or end them with `boardbench cancel --on`"));
  }
  v1::JournalHeader header;
  *header.mutable_job() = job;
  header.set_coordinator(caller.name);
  header.set_coordinator_generation(caller.generation);
  header.set_spent_s(std::max(0.0, spent.count()));
  *header.mutable_arrived() = options_.now();
  Publish([&] { arriving_ = &job; });
  absl::Status added = Add(std::move(header));
  Publish([&] { arriving_ = nullptr; });
  return added;
}

absl::Status JobQueue::Renew(TrackedJob& reservation, double reserve_s) {
  Publish([&] {
    reservation.notes.set_reserve_s(reserve_s);
    if (reservation.notes.has_reserved_at_s()) {
      reservation.notes.set_reserved_at_s(
          reservation.Age(options_.now()).count());
    }
  });
  RequestUpkeep();
  return SaveNotes(reservation);
}

absl::StatusOr<v1::CancelResponse> JobQueue::Cancel(
    const v1::CancelRequest& request) {
  const std::lock_guard changing(changing_);
  if (!request.has_selection() && Find(request.job_id()) == nullptr) {
    RETURN_IF_ERROR(FindBuried(request.job_id()).status());
  }
  if (const TrackedJob* job = Find(request.job_id());
      request.discard() && job != nullptr && job != running_ &&
      job->journal.finished()) {
    RETURN_IF_ERROR(Bury(*job, /*dropped=*/true));
  }
  std::string reason = "the run was cancelled";
  if (!request.by().empty())
    reason += " by " + ValidUtf8(request.by().substr(0, kMaxOwnerBytes));
  v1::CancelResponse response;
  std::vector<TrackedJob*> meant;
  {
    const std::lock_guard lock(mutex_);
    for (TrackedJob& job : jobs_) {
      if (!job.open() || !IsMeant(job, request)) continue;
      *response.add_cancelled() = SummaryOf(job);
      meant.push_back(&job);
    }
  }
  for (TrackedJob* job : meant) End(*job, EndOfJob(v1::CASE_CANCELLED, reason));
  // The running job's end is journalled only once its round and its cleanup are
  // over. The answer must hold even if the agent does not live that long.
  for (const TrackedJob& job : jobs_) {
    if (job.journal.finished() || !job.end || !IsMeant(job, request)) continue;
    const absl::Status saved =
        WriteMakingRoom([&journal = job.journal, &end = *job.end] {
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

void JobQueue::CancelRevoked(const RevocationList& revocations) {
  const std::lock_guard changing(changing_);
  for (TrackedJob& job : jobs_) {
    const v1::JournalHeader& header = job.journal.header();
    if (job.open() && revocations.Refuses({header.coordinator(),
                                           header.coordinator_generation()})) {
      End(job, EndOfJob(v1::CASE_CANCELLED,
                        absl::StrCat("the credentials of ",
                                     header.coordinator(), " were revoked")));
    }
  }
}

absl::Status JobQueue::GiveSecrets(const std::string& id, Secrets secrets) {
  const std::lock_guard lock(mutex_);
  TrackedJob* job = Find(id);
  if (job == nullptr || !job->open()) return absl::OkStatus();
  job->secrets.merge(secrets);
  return CheckHasSecrets(job->job(), job->secrets);
}

bool JobQueue::HasFinished(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return absl::c_any_of(jobs_,
                        [&](const TrackedJob& job) {
                          return job.job().id() == id && job.journal.finished();
                        }) ||
         FindBuried(id).ok();
}

std::set<std::string> JobQueue::FilesInUse() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string> digests;
  const auto keep = [&](const v1::Job& job) {
    for (const v1::Case& job_case : job.cases()) {
      for (const auto& [param, file] : job_case.files())
        digests.insert(file.sha256());
    }
  };
  for (const TrackedJob& job : jobs_) keep(job.job());
  if (arriving_ != nullptr) keep(*arriving_);
  return digests;
}

bool JobQueue::Idle() const {
  const std::lock_guard lock(mutex_);
  return Line().empty();
}

TrackedJob* JobQueue::Find(const std::string& id) {
  for (TrackedJob& job : jobs_) {
    if (job.job().id() == id) return &job;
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

}  // namespace boardbench
