#include "reports/analysis/warnings.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/stats/drift.h"
#include "reports/analysis/explain/gpu_pair.h"
#include "reports/model/warning.h"

namespace boardbench {
namespace {

constexpr std::pair<v1::Mark::Kind, WarningKind> kMarkWarnings[] = {
    {v1::Mark::THROTTLED, WarningKind::kThrottled},
    {v1::Mark::DISTURBED, WarningKind::kDisturbed},
    {v1::Mark::SWAPPING, WarningKind::kSwapping},
    {v1::Mark::NOT_COOLED, WarningKind::kNotCooled},
    {v1::Mark::CONDITIONS_CHANGED, WarningKind::kConditionsChanged}};

constexpr std::pair<std::optional<std::string> KnownCaveats::*, WarningKind>
    kCaveatWarnings[] = {
        {&KnownCaveats::fallback, WarningKind::kFallback},
        {&KnownCaveats::gpu_unused, WarningKind::kGpuUnused},
        {&KnownCaveats::cleanup, WarningKind::kCleanupFailed},
        {&KnownCaveats::outputs, WarningKind::kOutputsMissed},
        {&KnownCaveats::timing_only, WarningKind::kTimingOnly}};

void WarnAboutResult(const Report& report, size_t index,
                     std::vector<Warning>& warnings) {
  const Result& result = report.results[index];
  const auto warn = [&](WarningKind kind,
                        decltype(Warning::evidence) evidence = {}) {
    warnings.push_back(
        {kind, report.DeviceOf(index), result.case_index, std::move(evidence)});
  };
  const Measurement& measured = *result.measurement;
  if (measured.inputs_vary) {
    warn(WarningKind::kInputsVary);
  } else {
    const Result& fastest =
        report.results[report.cases[result.case_index].ranking.front()];
    if (measured.input_digest != fastest.measurement->input_digest) {
      warn(WarningKind::kInputsDiffer);
    }
  }
  for (const auto& [field, kind] : kCaveatWarnings) {
    if (const auto& text = measured.known_caveats.*field) warn(kind, *text);
  }
  if (!measured.verified && !measured.known_caveats.timing_only)
    warn(WarningKind::kUnverified, measured.why_unverified);
  for (const Metric& metric : measured.metrics) {
    if (metric.name == "determination" && metric.value < 0)
      warn(WarningKind::kPoorFit);
  }
  for (const auto& [mark, kind] : kMarkWarnings) {
    const auto marked = measured.board.marks.find(mark);
    if (marked != measured.board.marks.end()) warn(kind, marked->second);
  }
  // It is one round on purpose.
  if (measured.board.sustained) return;

  const double precision = report.CaseOf(result).settings().precision();
  if (const auto change = DetectDrift(result.round_medians, precision)) {
    warn(WarningKind::kDrift, *change);
  }
  const std::optional<double> half_width = RelativeHalfWidth(measured.time);
  if (!half_width) {
    warn(WarningKind::kNoInterval);
  } else if (*half_width > precision &&
             // A group is as precise as its ratios, whatever its own intervals.
             result.stop_reason != v1::STOP_PRECISION) {
    warn(WarningKind::kImprecise);
  }
}

}  // namespace

std::vector<Warning> FindWarnings(const Report& report) {
  std::vector<Warning> warnings;
  for (size_t i = 0; i < report.devices.size(); ++i) {
    for (const Ailment& ailment : report.devices[i].ailments) {
      if (ailment.serious)
        warnings.push_back({WarningKind::kUnwell, i, std::nullopt, ailment});
    }
    if (report.devices[i].agent_restarts > 0)
      warnings.push_back({WarningKind::kAgentRestarted, i});
  }
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (report.results[i].status == v1::CASE_OK)
      WarnAboutResult(report, i, warnings);
  }
  for (const GpuPair& pair : FindGpuPairs(report)) {
    if (!IsUnused(pair.use)) continue;
    warnings.push_back({WarningKind::kGpuUnused,
                        report.DeviceOf(pair.gpu.result),
                        report.results[pair.gpu.result].case_index, pair.use});
  }
  std::stable_sort(
      warnings.begin(), warnings.end(),
      [](const Warning& a, const Warning& b) { return a.kind < b.kind; });
  return warnings;
}

std::vector<std::vector<const Warning*>> WarningsByResult(
    const Report& report) {
  std::vector<std::vector<const Warning*>> by_result(report.results.size());
  for (const Warning& warning : report.warnings) {
    if (!warning.case_index) continue;
    by_result[report.IndexOf(warning.device, *warning.case_index)].push_back(
        &warning);
  }
  return by_result;
}

}  // namespace boardbench
