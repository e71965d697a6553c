// The findings of sentences.h that tell of a user's command with the GPU in
// sight and hidden.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/explain/gpu_pair.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrAppend;
using absl::StrCat;

std::string TimesText(const model::GpuPair& pair) {
  const model::Comparison& comparison = pair.comparison;
  return StrCat("With the GPU visible it takes ", FormatTime(pair.gpu.time),
                ", and with the GPU hidden ", FormatTime(pair.cpu.time), ": ",
                comparison.verdict == model::Verdict::kTie
                    ? "a tie"
                    : RatioText(comparison),
                ".");
}

std::string LoadText(const model::GpuPair& pair) {
  if (explain::IsUnused(pair.use)) {
    return StrCat(" The GPU was never used: ", WhyGpuUnused(pair.use),
                  ", so both times are the CPU's.");
  }
  if (pair.use == model::GpuUse::kUnknown) {
    return pair.gpu.gpu_load ? " The GPU's load was read too seldom to tell "
                               "whether it was used."
                             : " The GPU's load could not be read, so it is "
                               "not known whether it was used.";
  }
  std::string text =
      StrCat(" The GPU's load averaged ", PercentText(*pair.gpu.gpu_load));
  if (pair.use == model::GpuUse::kBusyAnyway) {
    StrAppend(&text, ", but ", PercentText(*pair.cpu.gpu_load),
              " with it hidden: another program uses it, or this one does not "
              "heed CUDA_VISIBLE_DEVICES");
  }
  return text + ".";
}

std::string StopwatchText(const model::Report& report,
                          const model::GpuPair& pair) {
  if (!pair.gpu.outside || !pair.cpu.outside) {
    return report.CaseAt(pair.gpu.result).params().fields().contains("metrics")
               ? ""
               : " If it prints a time of its own, give its pattern with "
                 "--time to see what that leaves out.";
  }
  const bool self_timed =
      !measure::ParamOf(report.CaseAt(pair.gpu.result), "time").empty();
  return StrCat(
      self_timed
          ? " Those are its own stopwatch's times; outside it pass another "
          : " Of that, outside its own stopwatch pass ",
      FormatTime(*pair.gpu.outside), " with the GPU and ",
      FormatTime(*pair.cpu.outside), " without.");
}

std::string ProbesText(const model::GpuPair& pair) {
  std::string text =
      StrCat(" On this board, probes took ", FormatTime(pair.start_up->time),
             " to start the GPU");
  if (pair.launch)
    StrAppend(&text, ", ", FormatTime(pair.launch->time),
              " to launch an empty kernel");
  if (pair.awaited_launch)
    StrAppend(&text, ", and ", FormatTime(pair.awaited_launch->time),
              " to launch one and wait for it");
  return text + ".";
}

// To two digits, since it is a rough figure.
std::string LaunchesText(const model::GpuPair& pair) {
  const model::ProbedTime& probe =
      pair.awaited_launch ? *pair.awaited_launch : *pair.launch;
  const double count = std::max(1.0, pair.beyond_start_up / probe.time);
  const double unit =
      std::max(1.0, std::pow(10, std::floor(std::log10(count)) - 1));
  return StrCat("about ",
                measure::GroupedNumber(std::round(count / unit) * unit),
                pair.awaited_launch ? " awaited launches" : " launches",
                " would account for the ", FormatTime(pair.beyond_start_up),
                " that start-up does not");
}

std::string CauseSentences(const model::GpuPair& pair) {
  const std::string delay = FormatTime(pair.delay);
  std::string text =
      " Likely cause, inferred from the probes and not measured in the "
      "script: ";
  switch (*pair.likely_cause) {
    case model::Cause::kStartUp:
      return StrCat(text, "start-up, which would account for ",
                    pair.beyond_start_up > Seconds::zero()
                        ? PercentText(1 - pair.beyond_start_up / pair.delay)
                        : "all",
                    " of the ", delay,
                    " lost. More work in each run would repay it.");
    case model::Cause::kLaunches:
      return StrCat(text, "many small launches, between which the GPU waits; ",
                    LaunchesText(pair),
                    ". Try larger batches, or fewer and larger steps.");
    case model::Cause::kKernels:
      return StrCat(text,
                    "the GPU's own work, since it was busy nearly throughout "
                    "and start-up leaves ",
                    FormatTime(pair.beyond_start_up), " of the ", delay,
                    " unexplained.");
    default:
      return StrCat(text, "either launches or the GPU's own work; ",
                    LaunchesText(pair), ".");
  }
}

}  // namespace

std::string WhyGpuUnused(model::GpuUse use) {
  return use == model::GpuUse::kNoGpu ? "no CUDA GPU was found on the device"
                                      : "its load was 0% at every reading";
}

std::string GpuPairText(const model::Report& report,
                        const model::GpuPair& pair) {
  std::string body =
      TimesText(pair) + StopwatchText(report, pair) + LoadText(pair);
  if (!explain::IsUnused(pair.use)) {
    if (pair.start_up) body += ProbesText(pair);
    if (pair.likely_cause) body += CauseSentences(pair);
    if (!pair.start_up && pair.comparison.verdict == model::Verdict::kSlower) {
      body +=
          " No launch probe ran on this device, so no cause is given; "
          "--cpu-vs-gpu adds them.";
    }
  }
  return body;
}

std::string GpuUseName(model::GpuUse use) {
  constexpr std::array kNames = {"used", "never_used", "no_gpu", "busy_anyway",
                                 "unknown"};
  static_assert(kNames.size() ==
                static_cast<size_t>(model::GpuUse::kUnknown) + 1);
  return kNames[static_cast<size_t>(use)];
}

}  // namespace boardbench::wording
