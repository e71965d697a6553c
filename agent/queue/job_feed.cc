#include "agent/queue/job_feed.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/limits.h"
#include "common/base/status_macros.h"

namespace boardbench::queue {
namespace {

absl::StatusOr<v1::FollowResponse> FollowBuried(const v1::JournalHeader& buried,
                                                const std::string& id,
                                                uint64_t sequence) {
  if (sequence == buried.final_sequence()) {
    v1::FollowResponse response;
    response.mutable_progress()->set_state(v1::Progress::FINISHED);
    return response;
  }
  if (!buried.dropped()) return NoSuchEvent(id, sequence + 1);
  return absl::DataLossError(
      "the results were discarded before they were collected; run again");
}

}  // namespace

void JobFeed::Describe(v1::DescribeResponse& response) const {
  const MutexLock lock(table_.mutex);
  response.set_epoch(journal_.epoch());
  for (const TrackedJob* job : table_.jobs().Line()) {
    *response.add_queue() = table_.SummaryOf(*job);
    if (job == table_.jobs().running) {
      response.set_running_owner(job->job().owner());
    } else {
      response.set_queued_jobs(response.queued_jobs() + 1);
    }
  }
}

void JobFeed::Glance(v1::Glance& glance) const {
  const MutexLock lock(table_.mutex);
  size_t room = stats::kMostGlancedCases;
  for (const TrackedJob* job : table_.jobs().Line()) {
    v1::JobGlance& seen = *glance.add_jobs();
    v1::QueuedJob& summary = *seen.mutable_job() = table_.SummaryOf(*job);
    seen.set_case_id(table_.ProgressOf(*job).case_id());
    // It was reckoned before the round, which may be a long one.
    if (summary.has_remaining_s()) {
      const Seconds since = MonotonicClock().Now() - table_.progress_set_at;
      summary.set_remaining_s(
          std::max(0.0, summary.remaining_s() - since.count()));
    }
    job->tally.Tell(room, seen);
    room -= seen.cases_size();
  }
  std::vector<const TrackedJob*> ended = table_.jobs().Ended();
  ended.resize(std::min(ended.size(), kMostGlancedEnded));
  for (const TrackedJob* job : ended) {
    v1::JobGlance& seen = *glance.add_jobs();
    *seen.mutable_job() = job->Summary(table_.now());
    seen.mutable_job()->set_state(v1::Progress::FINISHED);
    seen.mutable_job()->clear_deadline_in_s();
    job->tally.Tell(room, seen);
    room -= seen.cases_size();
  }
}

absl::StatusOr<v1::FollowResponse> JobFeed::Follow(const std::string& id,
                                                   uint64_t sequence,
                                                   Seconds patience) const {
  const Instant deadline = After(MonotonicClock().Now(), patience);
  const MutexLock lock(table_.mutex);
  std::optional<v1::Progress> first;
  while (const TrackedJob* job = UnderWay(id)) {
    if (!job->failure.ok() || job->journal.last_sequence() != sequence) break;
    const v1::Progress progress = table_.ProgressOf(*job);
    if (!first) first = progress;
    if (!IsSamePlace(progress, *first) ||
        !table_.changed.WaitUntil(table_.mutex, deadline))
      break;
  }
  if (table_.shut_down)
    return absl::UnavailableError("the agent is shutting down");
  return EventsAfter(id, sequence);
}

void JobFeed::AwaitEnd(const std::string& id, Seconds patience) const {
  const Instant deadline = After(MonotonicClock().Now(), patience);
  const MutexLock lock(table_.mutex);
  while (UnderWay(id) != nullptr &&
         table_.ended.WaitUntil(table_.mutex, deadline)) {
  }
}

bool JobFeed::HasFinished(const std::string& id) const {
  const MutexLock lock(table_.mutex);
  const TrackedJob* job = table_.jobs().Find(id);
  return job != nullptr ? job->journal.finished()
                        : journal_.FindTombstone(id).ok();
}

std::set<std::string> JobFeed::FilesInUse() const {
  const MutexLock lock(table_.mutex);
  std::set<std::string> digests;
  const auto keep = [&](const v1::Job& job) {
    for (const v1::Case& job_case : job.cases()) {
      for (const auto& [param, file] : job_case.files())
        digests.insert(file.sha256());
    }
  };
  for (const TrackedJob& job : table_.jobs().all) keep(job.job());
  if (table_.jobs().arriving != nullptr) keep(*table_.jobs().arriving);
  return digests;
}

bool JobFeed::Idle() const {
  const MutexLock lock(table_.mutex);
  return table_.jobs().Line().empty();
}

const TrackedJob* JobFeed::UnderWay(const std::string& id) const {
  const TrackedJob* job = table_.jobs().Find(id);
  return table_.shut_down || job == nullptr || job->journal.finished() ? nullptr
                                                                       : job;
}

absl::StatusOr<v1::FollowResponse> JobFeed::EventsAfter(
    const std::string& id, uint64_t sequence) const {
  const TrackedJob* job = table_.jobs().Find(id);
  if (job == nullptr) {
    ASSIGN_OR_RETURN(const v1::JournalHeader buried,
                     journal_.FindTombstone(id));
    return FollowBuried(buried, id, sequence);
  }
  const uint64_t last = job->journal.last_sequence();
  if (sequence >= last) RETURN_IF_ERROR(job->failure);
  if (sequence > last) return NoSuchEvent(id, sequence);
  v1::FollowResponse response;
  for (size_t bytes = 0; sequence < last && bytes < kMaxEventBytes;) {
    absl::StatusOr<v1::Event> event = job->journal.Read(++sequence);
    // Bury has just deleted the file. NotFound would invite a new submission.
    if (absl::IsNotFound(event.status())) return NoSuchEvent(id, sequence);
    ASSIGN_OR_RETURN(*response.add_events(), std::move(event));
    bytes += response.events().rbegin()->ByteSizeLong();
  }
  *response.mutable_progress() = table_.ProgressOf(*job);
  // A follower is told that the job is over only with its last event.
  if (sequence < last && job->journal.finished()) {
    response.mutable_progress()->set_state(v1::Progress::RUNNING);
  }
  return response;
}

}  // namespace boardbench::queue
