#include "agent/jobs/worker.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/board/checkup.h"
#include "agent/board/facts.h"
#include "agent/jobs/board_lock.h"
#include "agent/process/log.h"
#include "agent/rounds/loaded_rounds.h"
#include "agent/rounds/reference_kernel.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/rpc/version.h"

namespace boardbench::jobs {
namespace {

// Seldom enough not to disturb the agent that is measuring.
constexpr std::chrono::milliseconds kLockRetry{200};
// A reservation can be renewed at any time.
constexpr std::chrono::milliseconds kReservationRefresh{1000};
constexpr std::chrono::milliseconds kJournalRetry{1000};
// The board is held meanwhile.
constexpr Seconds kDiskPatience{600};

v1::Event FatalCase(const v1::Case& job_case) {
  v1::Event event;
  *event.mutable_case_finished() = rounds::CaseEnd(
      v1::CASE_FAILED,
      "the agent or its board went down twice during this "
      "case; check the board's power supply and the agent's log");
  event.mutable_case_finished()->set_case_id(job_case.id());
  return event;
}

// `ahead` lacks the board's holder if that does not share the line's file.
v1::Progress WaitingBehind(const std::vector<v1::QueuedJob>& ahead,
                           const os::Path& board_lock) {
  v1::Progress progress;
  progress.set_state(v1::Progress::WAITING_FOR_BOARD);
  progress.set_jobs_ahead(ahead.size());
  if (ahead.empty() || ahead[0].state() != v1::Progress::RUNNING) {
    progress.set_running_owner(BoardHolder(board_lock));
    if (!progress.running_owner().empty())
      progress.set_jobs_ahead(ahead.size() + 1);
    return progress;
  }
  progress.set_running_owner(ahead[0].owner());
  if (ahead[0].has_reserved_for_s())
    progress.set_reserved_for_s(ahead[0].reserved_for_s());
  return progress;
}

// To be held for the length of a job. Unavailable while jobs are paused.
absl::StatusOr<os::Fd> TryPassGate(const os::Path& directory) {
  ASSIGN_OR_RETURN(const os::Fd turn, TryLockBoard(directory / "pause.lock"));
  return TryLockBoard(directory / "job.lock");
}

void Show(const std::optional<rpc::BoardTicket>& ticket, v1::QueuedJob job,
          v1::Progress::State state) {
  job.set_state(state);
  if (ticket) ticket->Show(job);
}

}  // namespace

void Worker::DoWithBoard(const std::string& name,
                         const std::function<void()>& chore) {
  v1::QueuedJob job;
  job.set_id(name);
  job.set_owner("an agent's " + name);
  const absl::StatusOr<Hold> hold = TakeBoard(&job);
  turns_.SetProgress({});
  // A lock that cannot be opened is no reason to leave it undone for ever.
  if (!hold.ok()) process::Log(std::string(hold.status().message()));
  if (!turns_.interrupt().raised()) chore();
}

void Worker::Run() {
  // Its files were never synced, and its job may have ended meanwhile.
  storage::RemoveTree(options_.scratch_dir);
  while (const std::optional<queue::Turn> turn = turns_.Take()) {
    const v1::Job& job = turn->job;
    process::Log(absl::StrCat("job ", job.id(), " from ", job.owner(), ": ",
                              job.has_reserve_s()
                                  ? "a reservation"
                                  : Count(job.cases_size(), "case")));
    std::string not_restored;
    const absl::Status outcome =
        job.has_reserve_s() ? Reserve() : RunJob(*turn, not_restored);
    process::Log(absl::StrCat("job ", job.id(), ": ",
                              !outcome.ok()                 ? outcome.message()
                              : turns_.interrupt().raised() ? "interrupted"
                                                            : "finished"));
    turns_.Release(outcome, not_restored);
    storage::RemoveTree(options_.scratch_dir);
    // An idle agent should not keep the megabytes that a job went through.
    malloc_trim(0);
  }
}

absl::Status Worker::Reserve() {
  ASSIGN_OR_RETURN(const Hold hold, TakeBoard());
  if (turns_.interrupt().raised()) return absl::OkStatus();
  turns_.BeginReservation();
  while (!turns_.interrupt().raised()) {
    Show(hold.ticket, turns_.Summary(), v1::Progress::RUNNING);
    turns_.interrupt().Sleep(kReservationRefresh);
  }
  return absl::OkStatus();
}

absl::Status Worker::RunJob(const queue::Turn& turn,
                            std::string& not_restored) {
  Schedule schedule(turn.job);
  Blame blame;
  RETURN_IF_ERROR(Replay(turn, schedule, blame));
  ASSIGN_OR_RETURN(const os::Fd gate, PassGate());
  ASSIGN_OR_RETURN(const Hold hold, TakeBoard());
  if (turns_.interrupt().raised()) return absl::OkStatus();

  if (!turn.continued) RETURN_IF_ERROR(turns_.Append(StartOfJob()));
  absl::StatusOr<std::optional<v1::Event>> end =
      Measure(turn.job, schedule, blame);
  // First, so that whoever hears of the end finds the board as it was.
  not_restored = std::string(rounds_.EndJob().message());
  if (!not_restored.empty())
    process::Log("cannot put the board's settings back: " + not_restored);
  options_.tidy();
  RETURN_IF_ERROR(end.status());
  if (*end) (*end)->mutable_job_finished()->set_not_restored(not_restored);
  return *end ? turns_.Append(**end) : absl::OkStatus();
}

absl::Status Worker::Replay(const queue::Turn& turn, Schedule& schedule,
                            Blame& blame) const {
  auto outage = turn.outages.begin();
  for (uint64_t sequence = 1;; ++sequence) {
    ASSIGN_OR_RETURN(const std::optional<v1::Event> event,
                     turns_.ReadBack(sequence));
    if (!event) return absl::OkStatus();
    schedule.Apply(*event);
    for (; outage != turn.outages.end() && outage->after_sequence() <= sequence;
         ++outage) {
      const std::optional<Schedule::Step> due = Schedule(schedule).Next();
      if (const auto* round =
              due ? std::get_if<Schedule::RoundToRun>(&*due) : nullptr) {
        blame.Note(*outage, *round);
      }
    }
  }
}

absl::StatusOr<os::Fd> Worker::WaitFor(
    const std::function<absl::StatusOr<os::Fd>()>& lock,
    const std::function<v1::Progress()>& waiting) {
  while (!turns_.interrupt().raised()) {
    absl::StatusOr<os::Fd> held = lock();
    if (!absl::IsUnavailable(held.status())) return held;
    turns_.SetProgress(waiting());
    turns_.interrupt().Sleep(kLockRetry);
  }
  return os::Fd();
}

absl::StatusOr<os::Fd> Worker::PassGate() {
  if (!options_.gate) return os::Fd();
  return WaitFor([&] { return TryPassGate(*options_.gate); },
                 [] {
                   v1::Progress progress;
                   progress.set_state(v1::Progress::QUEUED);
                   progress.set_jobs_ahead(1);
                   progress.set_running_owner("boardbench deploy");
                   return progress;
                 });
}

absl::StatusOr<Worker::Hold> Worker::TakeBoard(const v1::QueuedJob* chore) {
  if (!options_.board_lock) return Hold();
  const auto describe = [&] { return chore ? *chore : turns_.Summary(); };
  const os::Path& path = *options_.board_lock;
  std::optional<rpc::BoardTicket> ticket(std::in_place, path, clock_);
  std::vector<v1::QueuedJob> ahead;
  const auto try_in_turn = [&]() -> absl::StatusOr<os::Fd> {
    Show(ticket, describe(), v1::Progress::WAITING_FOR_BOARD);
    ahead = ticket->Ahead();
    if (!ahead.empty()) return absl::UnavailableError("others came first");
    return TryLockBoard(path, kSharedLockMode);
  };
  ASSIGN_OR_RETURN(os::Fd lock, WaitFor(try_in_turn, [&] {
                     return WaitingBehind(ahead, path);
                   }));
  if (!lock.valid()) return Hold();
  const v1::QueuedJob job = describe();
  Show(ticket, job, v1::Progress::RUNNING);
  return Hold{HeldBoard(std::move(lock), job.owner()), std::move(ticket)};
}

v1::Event Worker::StartOfJob() const {
  v1::Event event;
  v1::JobStarted& started = *event.mutable_job_started();
  *started.mutable_checkup() =
      board::TakeCheckup(options_.files, Seconds::zero(), clock_);
  started.set_allocated_facts(started.mutable_checkup()->release_facts());
  started.set_agent_version(rpc::ThisVersion().release());
  started.set_reference_kernel_version(rounds::kReferenceKernelVersion);
  return event;
}

absl::StatusOr<std::optional<v1::Event>> Worker::Measure(const v1::Job& job,
                                                         Schedule& schedule,
                                                         const Blame& blame) {
  const Instant begin = clock_.Now();
  const Seconds limit = JobTimeLimit(job);
  boot_id_ = board::ReadBootId(options_.files);
  while (const std::optional<Schedule::Step> step = schedule.Next()) {
    v1::Event event;
    if (const auto* round = std::get_if<Schedule::RoundToRun>(&*step)) {
      if (clock_.Now() - begin >= limit) {
        return queue::EndOfJob(
            v1::CASE_TIMEOUT,
            absl::StrCat("the job reached its time limit of ",
                         FormatWait(limit), "; raise `timeout`"));
      }
      v1::Progress progress;
      progress.set_state(v1::Progress::RUNNING);
      progress.set_case_id(round->job_case->id());
      progress.set_remaining_s(schedule.Remaining().count());
      turns_.SetProgress(progress);
      event = blame.Forbids(*round)
                  ? FatalCase(*round->job_case)
                  : RunRound(job, *round, limit - (clock_.Now() - begin));
      // A round that ended in time counts even so. One that did not says
      // nothing about its case.
      if (turns_.interrupt().raised() && !event.has_round()) {
        return std::nullopt;
      }
    } else {
      *event.mutable_case_finished() = std::get<v1::CaseFinished>(*step);
      rounds_.EndCase(*event.mutable_case_finished());
    }
    RETURN_IF_ERROR(turns_.Append(event));
    schedule.Apply(event);
    if (turns_.interrupt().raised()) return std::nullopt;
  }
  return queue::EndOfJob(v1::CASE_STATUS_UNSPECIFIED, "");
}

void Worker::AwaitFolder(const os::Path& path, Seconds patience) {
  const Instant begin = clock_.Now();
  while (!os::Exists(path) && storage::IsDiskFull(turns_.MakeFolder(path)) &&
         clock_.Now() - begin < patience && !turns_.interrupt().raised()) {
    turns_.interrupt().Sleep(kJournalRetry);
  }
}

v1::Event Worker::RunRound(const v1::Job& job,
                           const Schedule::RoundToRun& round,
                           Seconds time_left) {
  v1::Case job_case = *round.job_case;
  job_case.mutable_settings()->set_timeout_s(
      std::min(job_case.settings().timeout_s(), time_left.count()));
  rounds::AddLoads(job, job_case);
  const std::string& case_id = job_case.id();
  const os::Path folder = options_.scratch_dir / job.id() / case_id;
  AwaitFolder(folder, std::min(kDiskPatience, time_left / 2));
  rounds::RoundResult result =
      rounds_.Run(job_case, folder, turns_.interrupt());
  v1::Event event;
  if (auto* measured = std::get_if<v1::Round>(&result)) {
    measured->set_case_id(case_id);
    measured->set_block(round.block);
    measured->set_boot_id(boot_id_);
    *event.mutable_round() = std::move(*measured);
  } else {
    *event.mutable_case_finished() =
        std::get<v1::CaseFinished>(std::move(result));
    event.mutable_case_finished()->set_case_id(case_id);
  }
  return event;
}

}  // namespace boardbench::jobs
