#include "agent/rounds/loaded_rounds.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <list>
#include <optional>
#include <system_error>
#include <thread>
#include <variant>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/rounds/load_losses.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "workloads/catalog/params.h"

namespace boardbench::rounds {
namespace {

Seconds SamplingTime(const v1::Round& round) {
  if (!round.streams().empty()) return Seconds(round.streams(0).span_s());
  return Seconds((absl::c_accumulate(round.warmup_s(), 0.0) +
                  absl::c_accumulate(round.samples_s(), 0.0)) *
                 round.batch());
}

// A load on a thread and under a reaper of its own.
class RunningLoad {
 public:
  RunningLoad(const v1::Case& load, const os::Path& reaper, LoadWork work)
      : load_(load), reaper_(reaper), work_(std::move(work)) {
    try {
      thread_ = std::thread([this] {
        end_ = work_.run(reaper_, stop_, [this](const v1::RoundReport& report) {
          memory_bytes_ = report.peak_memory_bytes();
          losses_.Note(report);
          at_work_.Raise();
        });
        ended_ = true;
      });
    } catch (const std::system_error& error) {
      end_ = CaseEnd(v1::CASE_FAILED, error.what());
      ended_ = true;
    }
  }
  ~RunningLoad() { Stop(); }

  // Whether it is at work.
  bool Await(Instant began, const Clock& clock,
             const process::Interrupt& interrupt) {
    constexpr std::chrono::milliseconds kLookEvery{20};
    const Seconds timeout(load_.settings().timeout_s());
    while (!at_work_.raised() && !ended_ && !interrupt.raised()) {
      late_ = clock.Now() - began > timeout;
      if (late_) return false;
      at_work_.Sleep(kLookEvery);
    }
    if (work_.must_settle) LetSettle(clock, interrupt);
    if (IsPaced()) LetServe(interrupt);
    return !ended_ && !interrupt.raised();
  }

  void AskToStop() { stop_.Raise(); }

  // Why it did not last until now, if so.
  std::optional<v1::CaseFinished> Stop() {
    AskToStop();
    if (thread_.joinable()) thread_.join();
    if (late_) {
      return CaseEnd(
          v1::CASE_TIMEOUT,
          absl::StrCat("it was not at work within ",
                       FormatWait(Seconds(load_.settings().timeout_s())),
                       "; raise its `timeout`"));
    }
    if (end_.status() == v1::CASE_CANCELLED) return std::nullopt;
    return end_;
  }

  // Once it has stopped.
  uint64_t memory_bytes() const {
    return memory_bytes_ > 0 ? memory_bytes_ : reaper_.peak_resident_bytes();
  }
  // The share of its frames that it lost while `round` sampled, if it can tell.
  std::optional<double> DroppedDuring(const v1::Round& round) const {
    const bool timed = round.has_sampling_at_s();
    return losses_.ShareDuring(
        timed ? round.sampling_at_s() : 0,
        timed ? round.sampling_at_s() + SamplingTime(round).count() : HUGE_VAL,
        Interval().count());
  }
  bool IsPaced() const { return Interval() > Seconds(0); }
  const v1::Case& load() const { return load_; }

 private:
  Seconds Interval() const {
    return Seconds(catalog::Params(load_.params()).Real("interval"));
  }

  // A script's memory grows while it imports and loads.
  void LetSettle(const Clock& clock, const process::Interrupt& interrupt) {
    constexpr std::chrono::milliseconds kLookEvery{50};
    constexpr int kCalmLooks = 5;
    constexpr double kGrowth = 1.01;
    constexpr Seconds kLongest{30};
    const Instant began = clock.Now();
    double most_bytes = 0;
    for (int calm = 0; calm < kCalmLooks && clock.Now() - began < kLongest &&
                       !ended_ && !interrupt.raised();
         ++calm) {
      interrupt.Sleep(kLookEvery);
      const auto bytes = static_cast<double>(reaper_.ResidentBytes());
      if (bytes <= kGrowth * most_bytes) continue;
      most_bytes = bytes;
      calm = 0;
    }
  }

  // Even the shortest round then has reports of some frames around it.
  void LetServe(const process::Interrupt& interrupt) const {
    interrupt.Sleep(std::chrono::ceil<std::chrono::milliseconds>(
        std::clamp(3 * Interval(), Seconds(0.1), Seconds(0.5))));
  }

  const v1::Case& load_;
  process::Reaper reaper_;
  LoadWork work_;
  process::Interrupt stop_;
  process::Interrupt at_work_;
  std::atomic<bool> ended_ = false;
  bool late_ = false;
  // The thread's, until it has been joined.
  v1::CaseFinished end_;
  uint64_t memory_bytes_ = 0;
  LoadLosses losses_;
  std::thread thread_;
};

// Absent unless every load with a camera can tell, since any may be the worst.
std::optional<double> WorstDropped(const std::list<RunningLoad>& loads,
                                   const v1::Round& round) {
  std::optional<double> worst;
  for (const RunningLoad& load : loads) {
    if (!load.IsPaced()) continue;
    const std::optional<double> dropped = load.DroppedDuring(round);
    if (!dropped) return std::nullopt;
    worst = std::max(worst, dropped);
  }
  return worst;
}

v1::CaseFinished EndByLoad(const v1::Case& load, const v1::CaseFinished& end) {
  const bool unsupported = end.status() == v1::CASE_UNSUPPORTED;
  return CaseEnd(
      unsupported || end.status() == v1::CASE_CANCELLED ? end.status()
                                                        : v1::CASE_FAILED,
      absl::StrCat(
          "its load \"", load.label(), "\" ",
          unsupported ? "cannot run here: " : "failed: ", end.reason()));
}

}  // namespace

void AddLoads(const v1::Job& job, v1::Case& timed) {
  timed.clear_loads();
  for (const std::string& id : timed.beside_case_ids()) {
    // CheckJob has seen that it is there.
    v1::Case load = *std::ranges::find(job.cases(), id, &v1::Case::id);
    load.set_id(absl::StrCat(timed.id(), "-load", timed.loads_size()));
    load.mutable_params()->mutable_fields()->erase("outputs");
    *timed.add_loads() = std::move(load);
  }
}

RoundResult LoadedRounds::Run(const v1::Case& job_case,
                              const os::Path& cache_dir,
                              const process::Interrupt& interrupt) {
  RoundResult result = job_case.loads().empty()
                           ? rounds_.Run(job_case, cache_dir, interrupt)
                           : RunLoaded(job_case, cache_dir, interrupt);
  auto* end = std::get_if<v1::CaseFinished>(&result);
  if (end != nullptr && loads_.contains(job_case.id())) {
    end->set_case_id(job_case.id());
    EndCase(*end);
  }
  return result;
}

RoundResult LoadedRounds::RunLoaded(const v1::Case& job_case,
                                    const os::Path& cache_dir,
                                    const process::Interrupt& interrupt) {
  const bool is_first =
      loads_
          .try_emplace(job_case.id(), job_case.loads().begin(),
                       job_case.loads().end())
          .second;
  std::vector<LoadWork> works;
  for (const v1::Case& load : job_case.loads()) {
    PreparedLoad prepared =
        rounds_.PrepareLoad(load, cache_dir / load.id(), interrupt);
    if (const auto* end = std::get_if<v1::CaseFinished>(&prepared))
      return EndByLoad(load, *end);
    works.push_back(std::get<LoadWork>(std::move(prepared)));
  }
  // One by one, so that each sees the memory that the others have left, and no
  // two build the same engine.
  const Instant begin = clock_.Now();
  std::list<RunningLoad> running;
  bool at_work = true;
  for (int i = 0; at_work && i < job_case.loads_size(); ++i) {
    at_work = running.emplace_back(job_case.loads(i), reaper_, works[i])
                  .Await(clock_.Now(), clock_, interrupt);
  }
  const Seconds starting = clock_.Now() - begin;
  RoundResult result =
      at_work ? rounds_.Run(job_case, cache_dir, interrupt)
              : CaseEnd(v1::CASE_CANCELLED, "the round was interrupted");

  for (RunningLoad& load : running) load.AskToStop();
  uint64_t memory_bytes = 0;
  for (RunningLoad& load : running) {
    if (const auto end = load.Stop()) return EndByLoad(load.load(), *end);
    memory_bytes += load.memory_bytes();
  }
  if (auto* round = std::get_if<v1::Round>(&result)) {
    (*round->mutable_metrics())["load_memory_bytes"] =
        static_cast<double>(memory_bytes);
    if (const std::optional<double> worst = WorstDropped(running, *round))
      (*round->mutable_metrics())["load_dropped_frames"] = *worst;
    // The first start may build what later ones reuse.
    if (!is_first) round->set_charged_s(round->charged_s() + starting.count());
  }
  return result;
}

void LoadedRounds::EndCase(v1::CaseFinished& end) {
  rounds_.EndCase(end);
  EndLoads(end);
}

void LoadedRounds::EndLoads(v1::CaseFinished& end) {
  const auto begun = loads_.extract(end.case_id());
  if (!begun) return;
  for (const v1::Case& load : begun.mapped()) {
    v1::CaseFinished closed;
    closed.set_case_id(load.id());
    rounds_.EndCase(closed);
    if (closed.reason().empty()) continue;
    absl::StrAppend(end.mutable_reason(), end.reason().empty() ? "" : "; then ",
                    "in its load \"", load.label(), "\", ", closed.reason());
  }
}

absl::Status LoadedRounds::EndJob() {
  loads_.clear();
  return rounds_.EndJob();
}

}  // namespace boardbench::rounds
