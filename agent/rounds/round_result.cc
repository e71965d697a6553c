#include "agent/rounds/round_result.h"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <span>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "agent/rounds/profile_room.h"
#include "common/base/credible_streams.h"
#include "common/base/credible_times.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/json_lines.h"
#include "common/os/process.h"
#include "common/stats/warmup.h"
#include "proto/runner.pb.h"
#include "workloads/catalog/expected.h"

namespace boardbench::rounds {
namespace {

constexpr size_t kMaxReasonBytes = 4096;

v1::CaseFinished Crashed(const process::ProcessOutcome& process) {
  if (process.report.reaper_signal != 0) {
    return CaseEnd(v1::CASE_FAILED,
                   "the runner's supervisor " +
                       os::DescribeExit(process.report.reaper_signal));
  }
  const int status = process.report.wait_status;
  const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  return CaseEnd(
      v1::CASE_FAILED,
      WithOutput(
          absl::StrCat("the runner ", os::DescribeExit(status),
                       killed ? ", as happens when memory runs out" : ""),
          process, "stderr"));
}

absl::StatusOr<v1::RoundReport> MergeReports(const std::string& lines) {
  v1::RoundReport merged;
  for (const absl::string_view line :
       absl::StrSplit(lines, '\n', absl::SkipWhitespace())) {
    v1::RoundReport part;
    RETURN_IF_ERROR(json::ParseJsonLine(StdView(line), part));
    merged.MergeFrom(part);
  }
  return merged;
}

absl::Status CheckMeasurements(const v1::RoundReport& report) {
  if (report.samples_s().empty()) {
    return absl::InvalidArgumentError("it has no samples");
  }
  if (report.samples_s_size() > kMaxSamplesPerRound) {
    return absl::InvalidArgumentError(
        absl::StrCat("it has more than ", kMaxSamplesPerRound, " samples"));
  }
  const bool times_valid =
      absl::c_all_of(report.samples_s(),
                     [](double sample) {
                       return IsCredibleTime(sample) &&
                              sample >= kShortestSampleS;
                     }) &&
      absl::c_all_of(
          report.phases_s(),
          [](const auto& phase) { return IsCredibleTime(phase.second); }) &&
      absl::c_all_of(report.token_gaps_s(), IsCredibleTime) &&
      IsCredibleTime(report.inputs_s()) && IsCredibleTime(report.cpu_s()) &&
      IsCredibleTime(report.reference_s()) &&
      IsCredibleTime(report.started_at_s()) &&
      IsCredibleTime(report.sampling_at_s());
  if (!times_valid) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a time in it is not a positive number of seconds from ",
        kShortestSampleS, " to ", kLongestTimeS, "; check its unit"));
  }
  if (!AreCredibleStreams(report.streams())) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it may have ", kMaxStreams,
        " streams, each with a frame that was served, a span and latencies in "
        "seconds"));
  }
  if (!(report.preemptions() >= 0) || std::isinf(report.preemptions()))
    return absl::InvalidArgumentError("its preemptions are not a count");
  for (const auto* figures : {&report.metrics(), &report.counters()}) {
    for (const auto& [name, value] : *figures) {
      if (!std::isfinite(value)) {
        return absl::InvalidArgumentError(
            absl::StrCat("its figure for ", name, " is not a finite number"));
      }
    }
  }
  return absl::OkStatus();
}

v1::Round MakeRound(const v1::RoundReport& report,
                    const process::ReaperReport& process, Seconds elapsed) {
  v1::Round round;
  const std::span<const double> samples(report.samples_s().data(),
                                        report.samples_s().size());
  const auto steady = samples.begin() + stats::CountWarmupSamples(samples);
  round.mutable_warmup_s()->Add(samples.begin(), steady);
  round.mutable_samples_s()->Add(steady, samples.end());
  round.set_batch(std::max<uint64_t>(report.batch(), 1));
  if (report.has_sampling_at_s())
    round.set_sampling_at_s(report.sampling_at_s());

  *round.mutable_phases_s() = report.phases_s();
  if (report.started_at_s() > process.spawned_at_s) {
    (*round.mutable_phases_s())["start"] =
        report.started_at_s() - process.spawned_at_s;
  }
  if (report.has_inputs_s()) round.set_inputs_s(report.inputs_s());
  round.set_charged_s(std::max(0.0, elapsed.count() - report.reference_s()));

  // The kernel's figure includes the output check, so the runner's is better.
  round.set_peak_memory_bytes(report.has_peak_memory_bytes()
                                  ? report.peak_memory_bytes()
                                  : process.peak_resident_kib * 1024);
  round.set_input_digest(report.input_digest());
  round.set_verified(report.outcome() == v1::RoundReport::VERIFIED);
  *round.mutable_metrics() = report.metrics();
  *round.mutable_counters() = report.counters();
  *round.mutable_details() = report.details();
  *round.mutable_caveats() = report.caveats();
  *round.mutable_predictions() = report.predictions();
  *round.mutable_correct() = report.correct();
  *round.mutable_boxes() = report.boxes();
  *round.mutable_masks() = report.masks();
  *round.mutable_left_out() = report.left_out();
  *round.mutable_streams() = report.streams();
  *round.mutable_token_gaps_s() = report.token_gaps_s();
  *round.mutable_guesses() = report.guesses();
  if (report.has_cpu_s()) round.set_cpu_s(report.cpu_s());
  round.set_preemptions(report.preemptions());
  return round;
}

v1::CaseFinished Unreadable(absl::string_view fault) {
  return CaseEnd(v1::CASE_FAILED,
                 absl::StrCat("the runner's report cannot be used: ", fault));
}

RoundResult ReadReports(const process::ProcessOutcome& process,
                        Seconds elapsed) {
  const absl::StatusOr<v1::RoundReport> report = MergeReports(process.channel);
  // A runner that gave its reason may exit as it likes.
  switch (report.ok() ? report->outcome()
                      : v1::RoundReport::OUTCOME_UNSPECIFIED) {
    case v1::RoundReport::WRONG:
      return CaseEnd(v1::CASE_WRONG, report->reason());
    case v1::RoundReport::FAILED:
      return CaseEnd(v1::CASE_FAILED, report->reason());
    case v1::RoundReport::UNSUPPORTED:
      return CaseEnd(v1::CASE_UNSUPPORTED, report->reason());
    default:
      break;
  }
  if (process.report.wait_status != 0) return Crashed(process);
  if (!report.ok()) return Unreadable(report.status().message());
  if (report->outcome() != v1::RoundReport::VERIFIED &&
      report->outcome() != v1::RoundReport::UNVERIFIED) {
    return Unreadable(WithOutput("it has no outcome", process, "stderr"));
  }
  return RoundFromReport(*report, process.report, elapsed);
}

}  // namespace

std::string WithOutput(const std::string& reason,
                       const process::ProcessOutcome& process,
                       const char* stream) {
  const absl::string_view tail =
      absl::StripAsciiWhitespace(process.output_tail);
  return tail.empty() ? reason
                      : absl::StrCat(reason, "; its ", stream, " ends: ", tail);
}

v1::CaseFinished CaseEnd(v1::CaseStatus status, const std::string& reason) {
  v1::CaseFinished end;
  end.set_status(status);
  end.set_reason(reason.empty() ? "the runner gave no reason"
                                : reason.substr(0, kMaxReasonBytes));
  return end;
}

std::optional<v1::CaseFinished> MissedExpectation(
    const catalog::Params& params, const catalog::ParamValue& tolerance,
    const std::map<std::string, double>& metrics) {
  const absl::Status off = catalog::CheckExpected(params, tolerance, metrics);
  if (off.ok()) return std::nullopt;
  return CaseEnd(absl::IsNotFound(off) ? v1::CASE_FAILED : v1::CASE_WRONG,
                 std::string(off.message()));
}

RoundResult RoundFromReport(const v1::RoundReport& report,
                            const process::ReaperReport& process,
                            Seconds elapsed) {
  if (const absl::Status valid = CheckMeasurements(report); !valid.ok()) {
    return Unreadable(valid.message());
  }
  v1::Round round = MakeRound(report, process, elapsed);
  // Half is left for the profile, the telemetry and the event.
  if (round.ByteSizeLong() > kMaxEventBytes / 2) {
    return Unreadable("it is larger than " + FormatBytes(kMaxEventBytes / 2.0));
  }
  if (report.has_profile()) {
    *round.mutable_profile() = FitProfile(
        report.profile(), kMaxEventBytes * 7 / 8 - round.ByteSizeLong());
  }
  return round;
}

RoundResult ReadRoundResult(const process::ProcessOutcome& process,
                            Seconds timeout, Seconds elapsed) {
  switch (process.end) {
    case process::ProcessOutcome::End::kTimeout:
      return CaseEnd(
          v1::CASE_TIMEOUT,
          WithOutput(
              absl::StrCat(
                  "a round did not end within its timeout of ",
                  FormatWait(timeout),
                  " and was killed (SIGKILL); raise `timeout`, which covers "
                  "checking the output too, or make the case smaller"),
              process, "stderr"));
    case process::ProcessOutcome::End::kInterrupted:
      return CaseEnd(v1::CASE_CANCELLED, "the round was interrupted");
    case process::ProcessOutcome::End::kTooMuchOutput:
      return Unreadable("it is longer than " +
                        FormatBytes(process::kMaxChannelBytes));
    case process::ProcessOutcome::End::kByItself:
      break;
  }
  return ReadReports(process, elapsed);
}

}  // namespace boardbench::rounds
