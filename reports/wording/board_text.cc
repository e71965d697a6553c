#include "reports/wording/board_text.h"

#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/facts.h"
#include "reports/wording/ailment_text.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrCat;

std::string FormatJoules(double joules) {
  return joules <= 0 ? "none" : InJoules(FormatTime(Seconds(joules)));
}

std::string WorkPerWattText(const v1::Work& work, const model::Energy& energy) {
  const std::map<std::string, double> figures =
      measure::WorkPerWatt(work, energy);
  if (figures.contains("gflops_per_w"))
    return absl::StrFormat("%.3g GFLOP/s per W", figures.at("gflops_per_w"));
  if (figures.contains("gb_per_s_per_w"))
    return absl::StrFormat("%.3g GB/s per W", figures.at("gb_per_s_per_w"));
  return ShortNumber(figures.at("operations_per_j")) +
         (figures.contains("decode_tokens_per_s_per_w") ? " tokens per J"
                                                        : " per J");
}

std::string EnergyStanding(const model::Report& report,
                           const model::Energy& energy) {
  if (!energy.against_least) return "";
  const model::Comparison& comparison = *energy.against_least;
  const std::string& other = report.results[comparison.baseline].device;
  if (comparison.verdict == model::Verdict::kTie) return "tie with " + other;
  return absl::StrFormat("%.2f× %s's (%s)", comparison.ratio.value, other,
                         RatioIntervalText(comparison));
}

std::string ThrottlingText(const model::Sustained& sustained) {
  if (!sustained.until_throttling) {
    return sustained.throttling_known
               ? "It never throttled."
               : "Whether it throttled is unknown: no signal could be read.";
  }
  if (*sustained.until_throttling == Seconds::zero())
    return "It was throttled from the start.";
  return StrCat("Throttling began after ",
                FormatWait(*sustained.until_throttling), ".");
}

std::string ThrottledText(const model::Result& result) {
  return StrCat("throttled in ",
                result.measurement->board.marks.at(v1::Mark::THROTTLED).rounds,
                " of ", Count(result.rounds.size(), "round"));
}

}  // namespace

std::string ScopeWords(const std::string& scope) {
  if (scope == "cpu_package") return "CPU package";
  if (scope == "gpu") return "GPU";
  if (scope == "pmic") return "PMIC outputs";
  return scope == "board" ? "whole board" : scope;
}

std::vector<std::string> FactTexts(const v1::DeviceFacts& facts) {
  std::vector<std::string> texts;
  for (const measure::Fact& fact : measure::FactsOf(facts)) {
    if (!fact.listed_as.empty() && !fact.value.empty())
      texts.push_back(StrCat(AbslView(fact.listed_as), " ", fact.value));
  }
  return texts;
}

std::vector<std::string> BoardStateTexts(const model::Result& result) {
  const model::BoardState& board = result.measurement->board;
  std::vector<std::string> texts;
  if (board.cpu_mhz)
    texts.push_back(absl::StrFormat("CPU %.0f MHz", *board.cpu_mhz));
  if (board.gpu_mhz)
    texts.push_back(absl::StrFormat("GPU %.0f MHz", *board.gpu_mhz));
  if (board.gpu_load)
    texts.push_back(absl::StrFormat("GPU load %.0f%%", *board.gpu_load * 100));
  if (board.max_temp_c)
    texts.push_back(absl::StrFormat("up to %.0f °C", *board.max_temp_c));
  if (measure::WasThrottled(result)) texts.push_back(ThrottledText(result));
  return texts;
}

std::optional<EnergyRow> EnergyRowOf(const model::Report& report,
                                     size_t index) {
  const model::Result& result = report.results[index];
  if (result.status != v1::CASE_OK || !result.measurement->board.energy)
    return std::nullopt;
  const v1::Case& spec = report.CaseOf(result);
  const model::Energy& energy = *result.measurement->board.energy;
  const std::string half_width = HalfWidthText(energy.joules);
  return EnergyRow{
      .power = absl::StrFormat("%.2f W", energy.watts.value),
      .joules = StrCat(FormatJoules(energy.joules.value),
                       half_width.empty() ? "" : " ", half_width),
      .above_idle = energy.joules_above_idle
                        ? FormatJoules(*energy.joules_above_idle)
                        : "",
      .work_per_watt = WorkPerWattText(spec.work(), energy),
      .standing = EnergyStanding(report, energy),
      .measured_at = StrCat(ScopeWords(energy.source.scope()), " (",
                            absl::StrJoin(energy.source.rails(), " + "), ")")};
}

std::vector<std::string> EnergyMissingLines(const model::Report& report) {
  constexpr size_t kMostNamed = 6;
  std::map<std::string, std::vector<std::string>> devices_by_reason;
  for (const model::Result& result : report.results) {
    if (result.status != v1::CASE_OK || result.measurement->board.energy ||
        !report.CaseOf(result).settings().energy()) {
      continue;
    }
    std::vector<std::string>& devices =
        devices_by_reason[EnergyMissingText(result.measurement->board)];
    if (devices.empty() || devices.back() != result.device)
      devices.push_back(result.device);
  }
  std::vector<std::string> lines;
  lines.reserve(devices_by_reason.size());
  for (const auto& [reason, devices] : devices_by_reason) {
    lines.push_back(StrCat("Energy not measured on ",
                           ListText(devices, kMostNamed), ": ", reason, "."));
  }
  return lines;
}

std::vector<std::string> SustainedLines(const model::Report& report) {
  std::vector<std::string> lines;
  for (const model::Result& result : report.results) {
    if (!result.measurement || !result.measurement->board.sustained) continue;
    const model::Sustained& sustained = *result.measurement->board.sustained;
    lines.push_back(StrCat(
        result.device, ", ", report.CaseOf(result).label(), ": over ",
        FormatWait(sustained.length), ", an operation took ",
        FormatTime(sustained.first), " in the first ",
        FormatWait(sustained.window), " and ", FormatTime(sustained.last),
        " in the last, which is ",
        absl::StrFormat("%.0f%%", 100 * (sustained.first / sustained.last)),
        " of the first speed. ", ThrottlingText(sustained)));
  }
  return lines;
}

std::string BoardCitation(const model::Report& report, size_t result) {
  const auto& params = report.CaseAt(result).params().fields();
  std::vector<std::string> causes;
  const model::ReportedDevice& device = report.devices[report.DeviceOf(result)];
  for (const model::Ailment& ailment : device.ailments) {
    const bool of_mode = ailment.kind == model::AilmentKind::kLowPowerMode ||
                         ailment.kind == model::AilmentKind::kOfflineCores;
    // A case that sets these itself did not run as the board was found.
    if (ailment.serious &&
        ((of_mode && !params.contains("power_mode")) ||
         (ailment.kind == model::AilmentKind::kPowerSavingGovernor &&
          !params.contains("clocks")))) {
      causes.push_back(DescribeAilment(device, ailment).what);
    }
  }
  if (measure::WasThrottled(report.results[result]))
    causes.push_back("was " + ThrottledText(report.results[result]));
  return causes.empty() ? ""
                        : StrCat("Note that ", report.results[result].device,
                                 " ", absl::StrJoin(causes, "; it "), ".");
}

std::string EnergyMissingText(const model::BoardState& board) {
  switch (board.why_no_energy) {
    case model::WhyNoEnergy::kNoTelemetry:
      return "the agent recorded no telemetry";
    case model::WhyNoEnergy::kSamplesUntimed:
      return "it is not known when the samples were taken, as with a command's "
             "`time` or `prepare`";
    case model::WhyNoEnergy::kTooFewReadings:
      return "too few power readings fell within the samples; a longer "
             "`duration` gives more";
    case model::WhyNoEnergy::kRoundsTooShort:
      return "the rounds were too short for the power readings; set energy = "
             "true";
    case model::WhyNoEnergy::kNoSource:
      break;
  }
  return board.source_missing;
}

std::string InJoules(std::string time) {
  time.back() = 'J';
  return time;
}

}  // namespace boardbench::wording
