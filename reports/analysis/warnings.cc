#include "reports/analysis/warnings.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "common/stats/drift.h"
#include "reports/analysis/explain/gpu_pair.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

constexpr std::pair<v1::Mark::Kind, WarningKind> kMarkWarnings[] = {
    {v1::Mark::THROTTLED, WarningKind::kThrottled},
    {v1::Mark::DISTURBED, WarningKind::kDisturbed},
    {v1::Mark::SWAPPING, WarningKind::kSwapping},
    {v1::Mark::NOT_COOLED, WarningKind::kNotCooled},
    {v1::Mark::CONDITIONS_CHANGED, WarningKind::kConditionsChanged}};

constexpr std::pair<const char*, WarningKind> kCaveatWarnings[] = {
    {"fallback", WarningKind::kFallback},
    {"gpu_unused", WarningKind::kGpuUnused},
    {"cleanup", WarningKind::kCleanupFailed},
    {"outputs", WarningKind::kOutputsMissed},
    {"timing_only", WarningKind::kTimingOnly}};

void WarnAboutResult(const Report& report, const Result& result,
                     std::vector<Warning>& warnings) {
  const auto warn = [&](WarningKind kind, std::string detail = "") {
    warnings.push_back(
        {kind, result.device, result.case_index, std::move(detail)});
  };
  const Measurement& measured = *result.measurement;
  if (measured.inputs_vary) {
    warn(WarningKind::kInputsVary);
  } else {
    const Result& fastest =
        report.results[report.cases[result.case_index].ranking.front()];
    if (measured.input_digest != fastest.measurement->input_digest) {
      warn(WarningKind::kInputsDiffer, absl::StrCat("unlike ", fastest.device));
    }
  }
  for (const auto& [name, kind] : kCaveatWarnings) {
    const auto caveat = measured.caveats.find(name);
    if (caveat != measured.caveats.end()) warn(kind, caveat->second);
  }
  if (!measured.verified && !measured.caveats.contains("timing_only")) {
    const auto why = measured.details.find("unverified");
    warn(WarningKind::kUnverified,
         why == measured.details.end() ? "" : why->second);
  }
  for (const Metric& metric : measured.metrics) {
    if (metric.name == "determination" && metric.value < 0)
      warn(WarningKind::kPoorFit);
  }
  for (const auto& [mark, kind] : kMarkWarnings) {
    const auto marked = measured.board.marks.find(mark);
    if (marked == measured.board.marks.end()) continue;
    warn(kind, absl::StrCat(marked->second.rounds, " of ",
                            Count(result.rounds.size(), "round"), ": ",
                            marked->second.detail));
  }
  // It is one round on purpose.
  if (measured.board.sustained) return;

  const double precision = report.CaseOf(result).settings().precision();
  if (const auto change = DetectDrift(result.round_medians, precision)) {
    warn(WarningKind::kDrift,
         absl::StrCat("time ", *change > 0 ? "rose " : "fell ",
                      PercentText(*change > 0 ? *change : -*change)));
  }
  const std::optional<double> half_width = RelativeHalfWidth(measured.time);
  if (!half_width) {
    warn(WarningKind::kNoInterval);
  } else if (*half_width > precision &&
             // A group is as precise as its ratios, whatever its own intervals.
             result.stop_reason != v1::STOP_PRECISION) {
    warn(WarningKind::kImprecise, HalfWidthText(measured.time));
  }
}

}  // namespace

std::vector<Warning> FindWarnings(const Report& report) {
  std::vector<Warning> warnings;
  for (const ReportedDevice& device : report.devices) {
    for (const Ailment& ailment : device.ailments) {
      if (!ailment.serious) continue;
      warnings.push_back(
          {WarningKind::kUnwell, device.name, std::nullopt,
           absl::StrCat(ailment.what, " (`", ailment.command, "`)")});
    }
    if (device.agent_restarts == 0) continue;
    warnings.push_back({WarningKind::kAgentRestarted, device.name, std::nullopt,
                        Count(device.agent_restarts, "restart")});
  }
  for (const Result& result : report.results) {
    if (result.status == v1::CASE_OK) WarnAboutResult(report, result, warnings);
  }
  for (const GpuPair& pair : FindGpuPairs(report)) {
    const Result& result = report.results[pair.gpu.result];
    if (const auto why = WhyGpuUnused(pair)) {
      warnings.push_back(
          {WarningKind::kGpuUnused, result.device, result.case_index, *why});
    }
  }
  std::stable_sort(
      warnings.begin(), warnings.end(),
      [](const Warning& a, const Warning& b) { return a.kind < b.kind; });
  return warnings;
}

std::vector<std::vector<const Warning*>> WarningsByResult(
    const Report& report) {
  std::map<std::string, size_t> devices;
  for (size_t i = 0; i < report.devices.size(); ++i) {
    devices[report.devices[i].name] = i;
  }
  std::vector<std::vector<const Warning*>> by_result(report.results.size());
  for (const Warning& warning : report.warnings) {
    if (!warning.case_index) continue;
    by_result[report.IndexOf(devices[warning.device], *warning.case_index)]
        .push_back(&warning);
  }
  return by_result;
}

}  // namespace boardbench
