#include "reports/analysis/warnings.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/stats/drift.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/gpu_pair.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/model/warning.h"

namespace boardbench::analysis {
namespace {

constexpr std::pair<v1::Mark::Kind, model::WarningKind> kMarkWarnings[] = {
    {v1::Mark::THROTTLED, model::WarningKind::kThrottled},
    {v1::Mark::DISTURBED, model::WarningKind::kDisturbed},
    {v1::Mark::SWAPPING, model::WarningKind::kSwapping},
    {v1::Mark::NOT_COOLED, model::WarningKind::kNotCooled},
    {v1::Mark::CONDITIONS_CHANGED, model::WarningKind::kConditionsChanged}};

constexpr std::pair<model::Rare<std::string> model::KnownCaveats::*,
                    model::WarningKind>
    kCaveatWarnings[] = {
        {&model::KnownCaveats::made_up_input, model::WarningKind::kMadeUpInput},
        {&model::KnownCaveats::fallback, model::WarningKind::kFallback},
        {&model::KnownCaveats::gpu_unused, model::WarningKind::kGpuUnused},
        {&model::KnownCaveats::cleanup, model::WarningKind::kCleanupFailed},
        {&model::KnownCaveats::outputs, model::WarningKind::kOutputsMissed},
        {&model::KnownCaveats::timing_only, model::WarningKind::kTimingOnly},
        {&model::KnownCaveats::doubtful_accuracy,
         model::WarningKind::kDoubtfulAccuracy}};

void WarnAboutResult(const model::Report& report, size_t index,
                     std::vector<model::Warning>& warnings) {
  const model::Result& result = report.results[index];
  const auto warn = [&](model::WarningKind kind,
                        decltype(model::Warning::evidence) evidence = {}) {
    warnings.push_back(
        {kind, report.DeviceOf(index), result.case_index, std::move(evidence)});
  };
  const model::Measurement& measured = *result.measurement;
  const bool disputed = compare::IsDisputed(result);
  if (disputed) {
    warn(measured.language->dispute->outvoted
             ? model::WarningKind::kComputesWrongly
             : model::WarningKind::kAnswersDiffer);
  } else if (measured.inputs_vary) {
    warn(model::WarningKind::kInputsVary);
  } else if (!measured.known_caveats.made_up_input &&
             !compare::HadUsualInputs(report, index)) {
    warn(model::WarningKind::kInputsDiffer);
  }
  if (measured.load.drops_frames()) warn(model::WarningKind::kDroppedFrames);
  for (const auto& [field, kind] : kCaveatWarnings) {
    // A language model's layers on the CPU are a finding: the time stands.
    if (measured.language && kind == model::WarningKind::kGpuUnused) continue;
    if (const auto& text = measured.known_caveats.*field) warn(kind, *text);
  }
  if (measured.known_caveats.swapping &&
      !measured.board.marks.contains(v1::Mark::SWAPPING))
    warn(model::WarningKind::kSwapping, *measured.known_caveats.swapping);
  if (!measured.verified && !measured.known_caveats.timing_only && !disputed)
    warn(model::WarningKind::kUnverified, measured.why_unverified);
  for (const model::Metric& metric : measured.metrics) {
    if (metric.name == "determination" && metric.value < 0)
      warn(model::WarningKind::kPoorFit);
  }
  for (const auto& [mark, kind] : kMarkWarnings) {
    const auto marked = measured.board.marks.find(mark);
    if (marked != measured.board.marks.end()) warn(kind, marked->second);
  }
  // The first is one round on purpose, and a ceiling allows for its probe's
  // noise.
  if (measured.board.sustained || report.CaseOf(result).implied()) return;

  const double precision = report.CaseOf(result).settings().precision();
  if (const auto change = stats::DetectDrift(result.round_medians, precision)) {
    warn(model::WarningKind::kDrift, *change);
  }
  const std::optional<double> half_width =
      stats::RelativeHalfWidth(measured.time);
  if (!half_width) {
    warn(model::WarningKind::kNoInterval);
  } else if (*half_width > precision &&
             // A group is as precise as its ratios, whatever its own intervals.
             result.stop_reason != v1::STOP_PRECISION &&
             !report.CaseOf(result).settings().has_question()) {
    warn(model::WarningKind::kImprecise);
  }
}

}  // namespace

std::vector<model::Warning> FindWarnings(const model::Report& report) {
  std::vector<model::Warning> warnings;
  for (size_t i = 0; i < report.devices.size(); ++i) {
    for (const model::Ailment& ailment : report.devices[i].ailments) {
      if (ailment.serious)
        warnings.push_back(
            {model::WarningKind::kUnwell, i, std::nullopt, ailment});
    }
    if (report.devices[i].agent_restarts > 0)
      warnings.push_back({model::WarningKind::kAgentRestarted, i});
  }
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (report.results[i].status == v1::CASE_OK)
      WarnAboutResult(report, i, warnings);
  }
  for (const model::GpuPair& pair : explain::FindGpuPairs(report)) {
    if (!explain::IsUnused(pair.use)) continue;
    warnings.push_back({model::WarningKind::kGpuUnused,
                        report.DeviceOf(pair.gpu.result),
                        report.results[pair.gpu.result].case_index, pair.use});
  }
  std::stable_sort(warnings.begin(), warnings.end(),
                   [](const model::Warning& a, const model::Warning& b) {
                     return a.kind < b.kind;
                   });
  return warnings;
}

std::vector<std::vector<const model::Warning*>> WarningsByResult(
    const model::Report& report) {
  std::vector<std::vector<const model::Warning*>> by_result(
      report.results.size());
  for (const model::Warning& warning : report.warnings) {
    if (!warning.case_index) continue;
    by_result[report.IndexOf(warning.device, *warning.case_index)].push_back(
        &warning);
  }
  return by_result;
}

}  // namespace boardbench::analysis
