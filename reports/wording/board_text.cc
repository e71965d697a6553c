#include "reports/wording/board_text.h"

#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

using absl::StrCat;

std::string FormatJoules(double joules) {
  if (joules <= 0) return "none";
  std::string text = FormatTime(Seconds(joules));
  text.back() = 'J';
  return text;
}

std::string WorkPerWattText(const v1::Work& work, const Energy& energy) {
  const std::map<std::string, double> figures = WorkPerWatt(work, energy);
  if (figures.contains("gflops_per_w"))
    return absl::StrFormat("%.3g GFLOP/s per W", figures.at("gflops_per_w"));
  if (figures.contains("gb_per_s_per_w"))
    return absl::StrFormat("%.3g GB/s per W", figures.at("gb_per_s_per_w"));
  return ShortNumber(figures.at("operations_per_j")) + " per J";
}

std::string EnergyStanding(const Report& report, const Energy& energy) {
  if (!energy.against_least) return "";
  const Comparison& comparison = *energy.against_least;
  const std::string& other = report.results[comparison.baseline].device;
  if (comparison.verdict == Verdict::kTie) return "tie with " + other;
  return absl::StrFormat("%.2f× %s's (%s)", comparison.ratio.value, other,
                         RatioIntervalText(comparison));
}

std::string ThrottlingText(const Sustained& sustained) {
  if (!sustained.until_throttling) {
    return sustained.throttling_known
               ? "It never throttled."
               : "The board gives no signal of throttling.";
  }
  if (*sustained.until_throttling == Seconds::zero())
    return "It was throttled from the start.";
  return StrCat("Throttling began after ",
                FormatWait(*sustained.until_throttling), ".");
}

}  // namespace

std::string ScopeWords(const std::string& scope) {
  if (scope == "cpu_package") return "CPU package";
  if (scope == "gpu") return "GPU";
  return scope == "board" ? "whole board" : scope;
}

std::map<std::string, double> WorkPerWatt(const v1::Work& work,
                                          const Energy& energy) {
  std::map<std::string, double> figures = {
      {"operations_per_j", 1 / energy.joules.value}};
  for (const auto& [rate, amount] : work.rates())
    figures[rate + "_per_w"] = amount / energy.joules.value;
  return figures;
}

std::vector<std::string> FactTexts(const v1::DeviceFacts& facts) {
  std::vector<std::string> texts;
  const auto add = [&](const std::string& what, const std::string& value) {
    if (!value.empty()) texts.push_back(StrCat(what, " ", value));
  };
  add("power mode", facts.power_mode());
  add("governor", facts.governor());
  if (facts.has_clocks_pinned())
    add("clocks", facts.clocks_pinned() ? "pinned" : "not pinned");
  add("JetPack", facts.jetpack());
  add("L4T", facts.l4t());
  add("GPU", facts.gpu());
  for (const v1::EdgeTpu& tpu : facts.edge_tpus()) {
    add("Edge TPU on",
        StrCat(tpu.bus(), tpu.link().empty() ? "" : " at ", tpu.link()));
  }
  add("Edge TPU runtime", facts.edgetpu_variant());
  for (const auto& [runtime, version] : std::map<std::string, std::string>(
           facts.runtimes().begin(), facts.runtimes().end())) {
    add(runtime, version);
  }
  if (facts.has_cpu_limit()) add("limited to", Count(facts.cpu_limit(), "CPU"));
  if (facts.has_memory_limit_bytes())
    add("limited to", FormatBytes(facts.memory_limit_bytes()));
  add("CPU features", absl::StrJoin(facts.cpu_features(), " "));
  return texts;
}

std::vector<std::string> BoardStateTexts(const Result& result) {
  const BoardState& board = result.measurement->board;
  std::vector<std::string> texts;
  if (board.cpu_mhz)
    texts.push_back(absl::StrFormat("CPU %.0f MHz", *board.cpu_mhz));
  if (board.gpu_mhz)
    texts.push_back(absl::StrFormat("GPU %.0f MHz", *board.gpu_mhz));
  if (board.gpu_load)
    texts.push_back(absl::StrFormat("GPU load %.0f%%", *board.gpu_load * 100));
  if (board.max_temp_c)
    texts.push_back(absl::StrFormat("up to %.0f °C", *board.max_temp_c));
  if (const auto throttled = board.marks.find(v1::Mark::THROTTLED);
      throttled != board.marks.end()) {
    texts.push_back(StrCat("throttled in ", throttled->second.rounds, " of ",
                           Count(result.rounds.size(), "round")));
  }
  return texts;
}

std::optional<EnergyRow> EnergyRowOf(const Report& report, size_t index) {
  const Result& result = report.results[index];
  if (result.status != v1::CASE_OK || !result.measurement->board.energy)
    return std::nullopt;
  const v1::Case& spec = report.CaseOf(result);
  const Energy& energy = *result.measurement->board.energy;
  const std::string half_width = HalfWidthText(energy.joules);
  return EnergyRow{
      .label = spec.label(),
      .device = result.device,
      .power = absl::StrFormat("%.2f W", energy.mean_w),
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

std::vector<EnergyRow> EnergyRows(const Report& report) {
  std::vector<EnergyRow> rows;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    for (const size_t index : RankedThenRest(report, i)) {
      if (auto row = EnergyRowOf(report, index))
        rows.push_back(*std::move(row));
    }
  }
  return rows;
}

std::vector<std::string> EnergyMissingLines(const Report& report) {
  constexpr size_t kMostNamed = 6;
  std::map<std::string, std::vector<std::string>> devices_by_reason;
  for (const Result& result : report.results) {
    if (result.status != v1::CASE_OK || result.measurement->board.energy ||
        !report.CaseOf(result).settings().energy()) {
      continue;
    }
    std::vector<std::string>& devices =
        devices_by_reason[result.measurement->board.energy_missing];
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

std::vector<std::string> SustainedLines(const Report& report) {
  std::vector<std::string> lines;
  for (const Result& result : report.results) {
    if (!result.measurement || !result.measurement->board.sustained) continue;
    const Sustained& sustained = *result.measurement->board.sustained;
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

std::string BoardCitation(const Report& report, size_t result) {
  const auto& params = report.CaseAt(result).params().fields();
  std::vector<std::string> causes;
  for (const Ailment& ailment :
       report.devices[report.DeviceOf(result)].ailments) {
    const bool of_mode =
        ailment.kind == "low_power_mode" || ailment.kind == "offline_cores";
    // A case that sets these itself did not run as the board was found.
    if (ailment.serious && ((of_mode && !params.contains("power_mode")) ||
                            (ailment.kind == "power_saving_governor" &&
                             !params.contains("clocks")))) {
      causes.push_back(ailment.what);
    }
  }
  const auto& marks = report.MeasurementAt(result).board.marks;
  if (const auto throttled = marks.find(v1::Mark::THROTTLED);
      throttled != marks.end()) {
    causes.push_back(
        StrCat("was throttled in ", throttled->second.rounds, " of ",
               Count(report.results[result].rounds.size(), "round")));
  }
  return causes.empty() ? ""
                        : StrCat("Note that ", report.results[result].device,
                                 " ", absl::StrJoin(causes, "; it "), ".");
}

}  // namespace boardbench
