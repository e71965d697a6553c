// The findings of sentences.h that tell of language models.
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/text.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrCat;

std::string TokensASecond(const model::Report& report, size_t result) {
  return ShortNumber(report.MeasurementAt(result).language->decode_per_s.value);
}

std::string AsSentence(std::string clause) {
  if (!clause.empty()) clause[0] = absl::ascii_toupper(clause[0]);
  return clause + ".";
}

// Empty for a steady probe.
std::string ProbeDoubt(const model::Report& report,
                       const model::TokenCeiling& ceiling) {
  constexpr double kSteady = 0.1;
  const stats::Estimate& time = report.MeasurementAt(ceiling.limit->probe).time;
  if (stats::RelativeHalfWidth(time).value_or(0) <= kSteady) return "";
  return StrCat(" (", HalfWidthText(time), ", and the share is no surer)");
}

// What follows the rate.
std::string ReachText(const model::Report& report,
                      const model::TokenCeiling& ceiling) {
  const double on_gpu =
      report.MeasurementAt(ceiling.result).language->share_on_gpu;
  const std::string share = PercentText(ceiling.limit->fraction());
  const std::string allowed =
      StrCat(", which is ", share, " of what ",
             on_gpu == 1 ? "the GPU's" : "this board's", " memory allows");
  const std::string probed =
      StrCat(", which is ", share, " of the bandwidth probe's speed");
  switch (ceiling.reach) {
    case model::Reach::kAtLimit:
      return allowed + "; more cores will not help, but a smaller file will.";
    case model::Reach::kFarBelow:
      return allowed + "; the memory's speed is not what holds it back.";
    case model::Reach::kMayBeCached:
      return probed +
             "; but so small a model may sit in a cache, where the limit is "
             "higher.";
    case model::Reach::kBeyondProbe:
      return probed + ", so the probe fell short of the memory's limit.";
    case model::Reach::kFewProbeThreads:
      return probed +
             "; the probe left cores idle, and one with threads = \"all\" "
             "would "
             "show what the memory allows.";
    case model::Reach::kUnclear:
    case model::Reach::kNoProbe:
    case model::Reach::kNoGpuProbe:
      break;
  }
  return allowed +
         (ceiling.more_threads
              ? "."
              : "; the run cannot tell whether more cores would help.");
}

std::string FaultsText(const model::LanguageFigures& figures) {
  if (figures.major_faults < 1) return "";
  return StrCat(" A token waited for storage ",
                measure::GroupedNumber(std::round(figures.major_faults)),
                " times",
                figures.swapped_bytes > 0
                    ? StrCat(", and ", FormatBytes(figures.swapped_bytes),
                             " was in swap.")
                    : ".");
}

std::string SlowingText(const model::Report& report,
                        const model::TokenTrap& trap) {
  const model::Measurement& measured = report.MeasurementAt(trap.result);
  const model::AnswerPace& pace = *measured.language->pace;
  std::string text = StrCat(
      "It slows within an answer, from ", ShortNumber(1 / pace.early.count()),
      " tokens a second in the first third to ",
      ShortNumber(1 / pace.late.count()), " in the last. A token takes ",
      PercentText(pace.growth.value - 1), " longer, where ",
      trap.depth_measured ? "the sweep of depth" : "the cache's growth",
      " accounts for ", PercentText(trap.by_depth - 1), ".");
  if (trap.kind == model::Trap::kSlowing) {
    return StrCat(text, " The board gave no sign of throttling",
                  trap.depth_measured
                      ? "."
                      : "; a sweep of `depth` would show whether the longer "
                        "context is the cause.");
  }
  text += " The board throttles";
  if (pace.late_mhz < pace.early_mhz) {
    absl::StrAppendFormat(&text, ", from %.0f to %.0f MHz", *pace.early_mhz,
                          *pace.late_mhz);
  }
  if (measured.board.max_temp_c)
    absl::StrAppendFormat(&text, ", at up to %.0f °C",
                          *measured.board.max_temp_c);
  return text + ": give it a fan or a stronger power supply.";
}

}  // namespace

std::string TokenFindingText(const model::Report& report,
                             const model::TokenCeiling& ceiling) {
  std::string text = TokensASecond(report, ceiling.result) + " tokens a second";
  const std::string reads = "Each token reads " + FormatBytes(ceiling.bytes);
  if (ceiling.limit) {
    absl::StrAppend(
        &text, ReachText(report, ceiling), " ", reads,
        ", and the bandwidth probe moved ",
        ShortNumber(ceiling.limit->limit_per_s / 1e9), " GB/s",
        ProbeDoubt(report, ceiling), ", which would make ",
        ShortNumber(ceiling.limit->limit_per_s / ceiling.bytes),
        ceiling.limit->fraction() > 1
            ? "; the probe also writes, so reading alone can beat it."
            : ".");
  } else {
    absl::StrAppend(
        &text, ". ", reads, ", which makes ",
        ShortNumber(ceiling.bytes / 1e9 /
                    report.MeasurementAt(ceiling.result).time.value),
        " GB/s. A `bandwidth` case with ",
        ceiling.reach == model::Reach::kNoGpuProbe
            ? "backend = \"cuda\", on an NVIDIA GPU,"
            : "threads = \"all\"",
        " would show how much of the memory's speed that is.");
  }
  if (ceiling.more_threads) {
    const size_t other = ceiling.more_threads->baseline;
    absl::StrAppend(&text, " With ", compare::ThreadsOf(report, other),
                    " threads it reaches ", TokensASecond(report, other), ".");
  }
  return text;
}

std::string TokenFindingText(const model::Report& report,
                             const model::DepthCost& cost) {
  return StrCat(
      "The rate falls with depth, from ",
      TokensASecond(report, cost.slower.baseline), " tokens a second at ",
      measure::GroupedNumber(cost.from), " to ",
      TokensASecond(report, cost.result), " at ",
      measure::GroupedNumber(cost.to), ". A token takes ",
      PercentText(cost.slower.ratio.value - 1), " longer, and reads ",
      cost.bytes_explain ? "" : "only ", PercentText(cost.by_bytes - 1),
      cost.bytes_explain
          ? " more with the larger cache, which accounts for it."
          : " more with the larger cache; the rest is probably the arithmetic "
            "of attending to it.");
}

std::string TokenFindingText(const model::Report& report,
                             const model::TokenTrap& trap) {
  const model::Measurement& measured = report.MeasurementAt(trap.result);
  const model::KnownCaveats& caveats = measured.known_caveats;
  switch (trap.kind) {
    case model::Trap::kSwapping:
      return AsSentence(*caveats.swapping) + FaultsText(*measured.language);
    case model::Trap::kLayersOnCpu:
      return AsSentence(*caveats.gpu_unused) +
             (measured.language->share_on_gpu > 0
                  ? " Every token waits for the layers on the CPU."
                  : "");
    case model::Trap::kPlainBuild:
      return AsSentence(*caveats.vector_instructions) +
             " Until then the figures are the build's, not the board's best.";
    case model::Trap::kThrottling:
    case model::Trap::kSlowing:
      break;
  }
  return SlowingText(report, trap);
}

}  // namespace boardbench::wording
