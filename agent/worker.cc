#include "agent/worker.h"

#include <malloc.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "agent/board/checkup.h"
#include "agent/board/facts.h"
#include "agent/board_lock.h"
#include "agent/gate.h"
#include "agent/log.h"
#include "common/limits.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "common/version.h"

namespace boardbench {
namespace {

v1::Event EndOfJob(v1::CaseStatus unfinished_status,
                   const std::string& reason) {
  v1::Event event;
  event.mutable_job_finished()->set_unfinished_status(unfinished_status);
  event.mutable_job_finished()->set_reason(reason);
  return event;
}

v1::Event FatalCase(const v1::Case& job_case) {
  v1::Event event;
  *event.mutable_case_finished() =
      CaseEnd(v1::CASE_FAILED,
              "the agent or its board went down twice in a row during this "
              "case; check the board's power supply and the agent's log");
  event.mutable_case_finished()->set_case_id(job_case.id());
  return event;
}

}  // namespace

void Worker::Run() {
  while (const std::optional<v1::Job> job = queue_.Take()) {
    Log(absl::StrCat("job ", job->id(), " from ", job->owner(), ": ",
                     Count(job->cases_size(), "case")));
    const absl::Status outcome = RunJob(*job);
    Log(absl::StrCat("job ", job->id(), ": ",
                     !outcome.ok()                 ? outcome.message()
                     : queue_.interrupt().raised() ? "interrupted"
                                                   : "finished"));
    queue_.Release(outcome);
    std::error_code ignored;
    std::filesystem::remove_all(options_.scratch_dir, ignored);
    // An idle agent should not keep the megabytes that uploads went through.
    malloc_trim(0);
  }
}

absl::Status Worker::RunJob(const v1::Job& job) {
  Schedule schedule(job);
  // Lives of the agent that ended in the round that is due now.
  int deaths = 0;
  for (uint64_t sequence = 1;; ++sequence) {
    ASSIGN_OR_RETURN(const std::optional<v1::Event> event,
                     queue_.ReadBack(sequence));
    if (!event) break;
    schedule.Apply(*event);
    deaths = event->has_job_started() ? deaths + 1 : 1;
  }

  ASSIGN_OR_RETURN(const Fd gate, WaitForGate());
  const absl::StatusOr<Fd> board = WaitForBoard();
  if (queue_.interrupt().raised()) return absl::OkStatus();
  if (!board.ok()) {
    return queue_.Append(
        EndOfJob(v1::CASE_FAILED, std::string(board.status().message())));
  }

  v1::Event started;
  v1::Checkup& checkup = *started.mutable_job_started()->mutable_checkup();
  checkup = TakeCheckup(options_.files, Seconds::zero(), clock_);
  started.mutable_job_started()->set_allocated_facts(checkup.release_facts());
  started.mutable_job_started()->set_agent_version(ThisVersion().release());
  RETURN_IF_ERROR(queue_.Append(started));
  absl::StatusOr<std::optional<v1::Event>> end =
      Measure(job, schedule, /*next_is_fatal=*/deaths >= 2);
  // First, so that whoever hears of the end finds the board as it was.
  const std::string not_restored(rounds_.EndJob().message());
  if (!not_restored.empty())
    Log("cannot put the board's settings back: " + not_restored);
  RETURN_IF_ERROR(end.status());
  if (*end) (*end)->mutable_job_finished()->set_not_restored(not_restored);
  return *end ? queue_.Append(**end) : absl::OkStatus();
}

absl::StatusOr<Fd> Worker::WaitForGate() {
  while (options_.gate && !queue_.interrupt().raised()) {
    absl::StatusOr<Fd> pass = TryPassGate(*options_.gate);
    if (!absl::IsUnavailable(pass.status())) return pass;
    v1::Progress progress;
    progress.set_state(v1::Progress::QUEUED);
    progress.set_jobs_ahead(1);
    progress.set_running_owner("boardbench deploy");
    queue_.SetProgress(progress);
    queue_.interrupt().Sleep(std::chrono::milliseconds(200));
  }
  return Fd();
}

absl::StatusOr<Fd> Worker::WaitForBoard() {
  while (options_.board_lock && !queue_.interrupt().raised()) {
    absl::StatusOr<Fd> lock = TryLockBoard(*options_.board_lock);
    if (!absl::IsUnavailable(lock.status())) return lock;
    v1::Progress progress;
    progress.set_state(v1::Progress::WAITING_FOR_BOARD);
    queue_.SetProgress(progress);
    // Seldom enough not to disturb the agent that is measuring.
    queue_.interrupt().Sleep(std::chrono::milliseconds(200));
  }
  return Fd();
}

absl::StatusOr<std::optional<v1::Event>> Worker::Measure(const v1::Job& job,
                                                         Schedule& schedule,
                                                         bool next_is_fatal) {
  const Instant begin = clock_.Now();
  const Seconds limit = JobTimeLimit(job);
  while (const std::optional<Schedule::Step> step = schedule.Next()) {
    v1::Event event;
    if (const auto* round = std::get_if<Schedule::RoundToRun>(&*step)) {
      if (clock_.Now() - begin >= limit) {
        return EndOfJob(v1::CASE_TIMEOUT,
                        absl::StrCat("the job reached its time limit of ",
                                     FormatWait(limit), "; raise `timeout`"));
      }
      v1::Progress progress;
      progress.set_state(v1::Progress::RUNNING);
      progress.set_case_id(round->job_case->id());
      progress.set_remaining_s(schedule.Remaining().count());
      queue_.SetProgress(progress);
      event = std::exchange(next_is_fatal, false)
                  ? FatalCase(*round->job_case)
                  : RunRound(job, *round, limit - (clock_.Now() - begin));
      // A round that ended in time counts even so. One that did not says
      // nothing about its case.
      if (queue_.interrupt().raised() && !event.has_round()) {
        return std::nullopt;
      }
    } else {
      *event.mutable_case_finished() = std::get<v1::CaseFinished>(*step);
    }
    RETURN_IF_ERROR(queue_.Append(event));
    schedule.Apply(event);
    if (queue_.interrupt().raised()) return std::nullopt;
  }
  return EndOfJob(v1::CASE_STATUS_UNSPECIFIED, "");
}

v1::Event Worker::RunRound(const v1::Job& job,
                           const Schedule::RoundToRun& round,
                           Seconds time_left) {
  v1::Case job_case = *round.job_case;
  job_case.mutable_settings()->set_timeout_s(
      std::min(job_case.settings().timeout_s(), time_left.count()));
  const std::string& case_id = job_case.id();
  RoundResult result = rounds_.Run(
      job_case, options_.scratch_dir / job.id() / case_id, queue_.interrupt());
  v1::Event event;
  if (auto* measured = std::get_if<v1::Round>(&result)) {
    measured->set_case_id(case_id);
    measured->set_block(round.block);
    measured->set_boot_id(ReadBootId(options_.files));
    *event.mutable_round() = std::move(*measured);
  } else {
    *event.mutable_case_finished() =
        std::get<v1::CaseFinished>(std::move(result));
    event.mutable_case_finished()->set_case_id(case_id);
  }
  return event;
}

}  // namespace boardbench
