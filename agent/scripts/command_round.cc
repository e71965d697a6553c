#include "agent/scripts/command_round.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "agent/rounds/round_runner.h"
#include "agent/rounds/sampling_plan.h"
#include "agent/scripts/run_tally.h"
#include "agent/scripts/scratch.h"
#include "common/base/gpu_visibility.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/json/json_lines.h"
#include "common/os/affinity.h"
#include "common/pki/sha256.h"
#include "workloads/command/google_benchmark.h"
#include "workloads/command/metrics.h"
#include "workloads/command/rules.h"

namespace boardbench::scripts {
namespace {

// Long enough for several readings of the GPU's load.
constexpr Seconds kGpuRoundTime{0.5};

constexpr char kImpossibleTime[] =
    "the time that it printed is longer than its whole run; check `time_unit` "
    "and the pattern";

std::string BackgroundWork(const char* name) {
  return absl::StrCat(
      "the command ended while `", name,
      "`, which it had started, was still running in the background; that work "
      "was killed unfinished, so the time would leave it out. End the script "
      "with `wait`, or stop that process too. In sh, `&` starts work in the "
      "background, and so does `&>`");
}

// Every architecture's files count on every device, so that their results
// compare, and a change to any of them shows.
std::string InputDigest(const v1::Case& job_case) {
  std::map<std::string, std::string> digests;
  for (const auto& [name, file] : job_case.files())
    digests[name] = file.sha256();
  for (const auto& [arch, set] : job_case.arch_files()) {
    for (const auto& [name, file] : set.files()) {
      if (arch == job_case.arch()) digests.erase(name);
      digests[absl::StrCat("/", arch, "/", name)] = file.sha256();
    }
  }
  pki::Sha256 hash;
  for (const auto& [name, digest] : digests)
    hash.Update(absl::StrCat(name.size(), ":", name, digest));
  return hash.Finish();
}

// The metric of the script's own stopwatch, in seconds: the one that serves as
// the time, else the only one whose name ends in "_s", if it fits in the run.
std::optional<double> OwnTime(const catalog::Params& params,
                              const command::MetricValues& metrics,
                              double wall_s) {
  if (params.Has("time")) {
    return metrics.at(params.Text("time")) *
           command::SecondsIn(command::TimeUnitOf(params));
  }
  std::optional<double> own;
  for (const auto& [name, value] : metrics) {
    if (!name.ends_with("_s") || name.ends_with("_per_s")) continue;
    if (own) return std::nullopt;
    own = value;
  }
  return own && *own >= 0 && *own <= wall_s ? own : std::nullopt;
}

class CommandRound {
 public:
  CommandRound(const CommandLauncher& launcher, const rounds::Placement& place,
               const process::Interrupt& interrupt)
      : launcher_(launcher),
        place_(place),
        interrupt_(interrupt),
        case_(launcher.job_case()),
        params_(case_.params()),
        output_(params_.Has("benchmark") ? "gbench"
                : params_.Has("time") && !params_.Has("output")
                    ? "text"
                    : params_.Text("output")),
        sampling_(rounds::PlanSampling(case_)),
        timeout_(case_.settings().timeout_s()),
        begin_(launcher.clock().Now()),
        tally_(params_.Has("runs") ? params_.Integer("runs")
                                   : sampling_.max_samples()) {}

  rounds::RoundResult Run(absl::FunctionRef<void()> on_run) {
    rounds::RoundResult result = Sample(on_run);
    if (auto* round = std::get_if<v1::Round>(&result)) {
      place_.NoteIn(*round);
      if (round->input_digest().empty())
        round->set_input_digest(InputDigest(case_));
      if (params_.Has("expect")) round->set_verified(true);
      if (time_exceeds_run_) {
        round->set_verified(false);
        (*round->mutable_details())["unverified"] = kImpossibleTime;
        (*round->mutable_caveats())["impossible_time"] = kImpossibleTime;
      }
    }
    return result;
  }

 private:
  using Failure = std::optional<v1::CaseFinished>;

  rounds::RoundResult Sample(absl::FunctionRef<void()> on_run) {
    do {
      if (Failure failure = launcher_.RunUntimed(
              "prepare", timeout_ - Elapsed(), interrupt_)) {
        return *std::move(failure);
      }
      on_run();
      const absl::StatusOr<process::ProcessOutcome> process = RunOnce();
      if (!process.ok()) return rounds::CaseFailure(process.status());
      if (SpeaksProtocol(*process)) {
        return WithMetrics(
            rounds::ReadRoundResult(*process, timeout_, Elapsed()), *process);
      }
      if (Failure failure = FailureOf("command", *process, timeout_)) {
        return *std::move(failure);
      }
      if (output_ == "gbench" ||
          (output_.empty() &&
           command::HasGoogleBenchmarkJson(process->out.Text()))) {
        return WithMetrics(FromGoogleBenchmark(*process), *process);
      }
      if (Failure failure = Count(*process)) return *std::move(failure);
    } while (WantsAnother());
    v1::RoundReport report = tally_.Report();
    // Energy is summed from there on, as if the samples had no gaps.
    if (!params_.Has("time") &&
        (!params_.Has("prepare") || tally_.runs() == 1)) {
      report.set_sampling_at_s(first_.executed_at_s);
    }
    return rounds::RoundFromReport(report, first_, Elapsed());
  }

  absl::StatusOr<process::ProcessOutcome> RunOnce() {
    // `prepare` may be what makes the program.
    if (!request_) {
      ASSIGN_OR_RETURN(request_, MakeRequest());
    }
    for (const auto& [name, metric] : command::MetricSpecs(params_)) {
      if (!metric.file.empty()) MarkUnwritten(launcher_.folder() / metric.file);
    }
    request_->timeout = timeout_ - Elapsed();
    return launcher_.Run(*request_, interrupt_);
  }

  absl::StatusOr<process::ProcessRequest> MakeRequest() const {
    ASSIGN_OR_RETURN(process::ProcessRequest request,
                     launcher_.Request("command"));
    request.output = output_ == "discard"
                         ? process::ProcessRequest::Output::kKeepErrors
                         : process::ProcessRequest::Output::kKeep;
    if (output_.empty() || output_ == "runner") {
      ASSIGN_OR_RETURN(request.input, json::ToJsonLine(ProtocolRequest()));
    }
    request.invocation.cpus = os::MaskOf(place_.cpus);
    // A program that keeps its own stopwatch knows what it timed.
    request.invocation.watches_leftovers =
        !params_.Has("time") && output_ != "gbench" && output_ != "runner";
    auto& environment = request.invocation.environment;
    if (output_ == "gbench") environment.emplace("BENCHMARK_FORMAT", "json");
    if (params_.Has("benchmark")) {
      environment.emplace("BENCHMARK_FILTER", command::GoogleBenchmarkFilter(
                                                  params_.Text("benchmark")));
    }
    return request;
  }

  v1::RoundRequest ProtocolRequest() const {
    v1::RoundRequest request;
    request.set_workload(case_.workload());
    request.set_backend(case_.backend());
    *request.mutable_params() = params_.Find("params").struct_value();
    *request.mutable_sampling() = sampling_;
    request.set_cache_dir(launcher_.folder());
    return request;
  }

  bool SpeaksProtocol(const process::ProcessOutcome& process) const {
    if (process.end != process::ProcessOutcome::End::kByItself ||
        process.report.start_error != 0) {
      return false;
    }
    return output_ == "runner" ||
           (output_.empty() && process.channel.starts_with('{'));
  }

  rounds::RoundResult FromGoogleBenchmark(
      const process::ProcessOutcome& process) const {
    const absl::StatusOr<v1::RoundReport> report = command::ReadGoogleBenchmark(
        process.out.Text(), params_.Text("benchmark"));
    if (report.ok())
      return rounds::RoundFromReport(*report, process.report, Elapsed());
    if (params_.Has("benchmark") &&
        absl::StrContains(process.output_tail,
                          "Failed to match any benchmarks")) {
      return rounds::CaseEnd(
          v1::CASE_FAILED,
          absl::StrCat("the command has no benchmark \"",
                       params_.Text("benchmark"),
                       "\"; its --benchmark_list_tests gives their names"));
    }
    const std::string reason(report.status().message());
    return rounds::CaseEnd(v1::CASE_FAILED,
                           command::HasGoogleBenchmarkJson(process.out.Text())
                               ? reason
                               : rounds::WithOutput(reason, process));
  }

  rounds::RoundResult WithMetrics(
      rounds::RoundResult result,
      const process::ProcessOutcome& process) const {
    auto* round = std::get_if<v1::Round>(&result);
    if (round == nullptr) return result;
    command::MetricValues metrics(round->metrics().begin(),
                                  round->metrics().end());
    if (Failure failure = AddMetrics(process, metrics))
      return *std::move(failure);
    for (const auto& [name, value] : metrics)
      (*round->mutable_metrics())[name] = value;
    return result;
  }

  Failure AddMetrics(const process::ProcessOutcome& process,
                     command::MetricValues& metrics) const {
    const absl::StatusOr<command::MetricValues> taken = command::TakeMetrics(
        params_,
        {process.out.Text(), process.err.Text(), [&](const std::string& name) {
           return ReadWritten(launcher_.folder(), name);
         }});
    if (!taken.ok()) {
      const bool cut = process.out.was_cut() || process.err.was_cut();
      return rounds::CaseEnd(
          v1::CASE_FAILED,
          rounds::WithOutput(
              absl::StrCat(
                  taken.status().message(),
                  cut ? ", of which only the first and last MiB are read" : ""),
              process));
    }
    for (const auto& [name, value] : *taken) metrics[name] = value;
    if (Failure failure = rounds::MissedExpectation(
            params_,
            params_.Has("tolerance") ? params_.Find("tolerance")
                                     : catalog::NumberValue(0),
            metrics))
      return failure;
    for (const auto& [name, value] : metrics) {
      if (std::isfinite(value)) continue;
      return rounds::CaseEnd(v1::CASE_FAILED,
                             absl::StrCat("metric ", name, " is ", value,
                                          ", which is not a finite number"));
    }
    return std::nullopt;
  }

  Failure Count(const process::ProcessOutcome& process) {
    if (process.report.killed_leftover[0] != '\0')
      return rounds::CaseEnd(
          v1::CASE_FAILED,
          rounds::WithOutput(BackgroundWork(process.report.killed_leftover),
                             process));
    command::MetricValues metrics;
    if (Failure failure = AddMetrics(process, metrics)) return failure;
    const process::ReaperReport& run = process.report;
    const double wall_s =
        (params_.Has("time") ? run.ended_at_s : run.all_ended_at_s) -
        run.executed_at_s;
    const std::optional<double> own_s = OwnTime(params_, metrics, wall_s);
    const bool self_timed = params_.Has("time");
    if (self_timed && !(*own_s > 0)) {
      return rounds::CaseEnd(
          v1::CASE_FAILED,
          absl::StrCat("metric ", params_.Text("time"), " is ",
                       NumberText(metrics[params_.Text("time")]),
                       ", which cannot serve as the time; have the "
                       "command print more digits"));
    }
    command::MetricValues counters = {
        {"wall_s", wall_s}, {"user_s", run.user_s}, {"system_s", run.system_s}};
    if (self_timed) metrics.try_emplace("wall_s", wall_s);
    time_exceeds_run_ |= self_timed && *own_s > wall_s;
    if (own_s && *own_s <= wall_s) {
      counters["outside_s"] = wall_s - *own_s;
      if (self_timed) metrics.try_emplace("outside_s", wall_s - *own_s);
    }
    if (tally_.runs() == 0) first_ = run;
    first_.peak_resident_kib =
        std::max(first_.peak_resident_kib, run.peak_resident_kib);
    tally_.Add(self_timed ? *own_s : wall_s, metrics, counters);
    if (!self_timed) {
      tally_.AddProcessorUse({Seconds(run.user_s + run.system_s),
                              static_cast<double>(run.preemptions)});
    }
    return std::nullopt;
  }

  bool WantsAnother() const {
    const size_t runs = tally_.runs();
    if (params_.Has("runs"))
      return runs < static_cast<size_t>(params_.Integer("runs"));
    const Seconds elapsed = Elapsed();
    // Another run must not be what passes the timeout.
    if (elapsed + 2 * elapsed / runs > timeout_) return false;
    const v1::Settings& settings = case_.settings();
    if (settings.energy() || settings.has_duration_s()) {
      return elapsed < Seconds(sampling_.target_s());
    }
    if (GpuVisibilityOf(case_) && elapsed < kGpuRoundTime) return true;
    return runs < sampling_.max_samples() &&
           elapsed < Seconds(sampling_.target_s());
  }

  Seconds Elapsed() const { return launcher_.clock().Now() - begin_; }

  const CommandLauncher& launcher_;
  const rounds::Placement& place_;
  const process::Interrupt& interrupt_;
  const v1::Case& case_;
  const catalog::Params params_;
  // As the parameter; empty if it is to be recognised.
  const std::string output_;
  const v1::Sampling sampling_;
  const Seconds timeout_;
  const Instant begin_;
  std::optional<process::ProcessRequest> request_;
  RunTally tally_;
  // With the peak memory of all runs.
  process::ReaperReport first_;
  bool time_exceeds_run_ = false;
};

}  // namespace

rounds::RoundResult RunCommandRound(const CommandLauncher& launcher,
                                    const rounds::Placement& place,
                                    const process::Interrupt& interrupt,
                                    absl::FunctionRef<void()> on_run) {
  return CommandRound(launcher, place, interrupt).Run(on_run);
}

}  // namespace boardbench::scripts
