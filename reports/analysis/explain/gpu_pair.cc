#include "reports/analysis/explain/gpu_pair.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "common/base/gpu_visibility.h"
#include "common/base/param_text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::explain {
namespace {

// Fewer could all fall between a short script's kernels.
constexpr double kFewestReadings = 10;
// Above this the GPU seldom waits for the host.
constexpr double kHighLoad = 0.8;
// What a script must add to the load that others cause, to be seen.
constexpr double kVisibleLoad = 0.02;

// Equal for cases that differ only in whether they see the GPU.
std::string PairKey(const v1::Case& spec) {
  google::protobuf::Value params;
  *params.mutable_struct_value() = spec.params();
  (*params.mutable_struct_value()->mutable_fields())["env"]
      .mutable_struct_value()
      ->mutable_fields()
      ->erase(kGpuVariable);
  return spec.name() + ParamLiteral(params);
}

// Indexes into Report::cases: the one that sees the GPU, and the one that does
// not.
std::vector<std::pair<size_t, size_t>> PairedCases(
    const model::Report& report) {
  std::map<std::string, size_t> hidden;
  std::vector<size_t> visible;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const auto visibility = GpuVisibilityOf(report.cases[i].spec);
    if (visibility == GpuVisibility::kVisible) visible.push_back(i);
    if (visibility == GpuVisibility::kHidden)
      hidden.emplace(PairKey(report.cases[i].spec), i);
  }
  std::vector<std::pair<size_t, size_t>> pairs;
  for (const size_t i : visible) {
    const auto partner = hidden.find(PairKey(report.cases[i].spec));
    if (partner != hidden.end()) pairs.emplace_back(i, partner->second);
  }
  return pairs;
}

model::ScriptSide SideOf(const model::Report& report, size_t result) {
  const model::Measurement& measured = report.MeasurementAt(result);
  model::ScriptSide side{result, Seconds(measured.time.value),
                         measured.outside};
  if (measured.gpu) side.gpu_load = measured.gpu->load;
  return side;
}

void AddProbes(const model::Report& report, model::GpuPair& pair) {
  const size_t device = report.DeviceOf(pair.gpu.result);
  const std::string conditions =
      compare::ConditionsOf(report.CaseAt(pair.gpu.result));
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    const size_t probe = report.IndexOf(device, i);
    if (catalog::RoleOf(spec) != catalog::WorkloadRole::kLaunchProbe ||
        compare::ConditionsOf(spec) != conditions ||
        !compare::IsComparable(report.results[probe])) {
      continue;
    }
    const model::Measurement& measured = report.MeasurementAt(probe);
    (measure::ParamOf(spec, "wait") == "each" ? pair.awaited_launch
                                              : pair.launch) =
        model::ProbedTime{probe, Seconds(measured.time.value)};
    Seconds start_up{};
    for (const model::Phase& phase : measured.phases) {
      if (phase.name == "init" || phase.name == "compile")
        start_up += phase.time;
    }
    if (!pair.start_up && start_up > Seconds::zero())
      pair.start_up = model::ProbedTime{probe, start_up};
  }
}

model::GpuUse JudgeUse(const model::Report& report,
                       const model::GpuPair& pair) {
  if (!pair.gpu.gpu_load) {
    const auto& facts = report.devices[report.DeviceOf(pair.gpu.result)].facts;
    const bool none = facts && facts->gpu().empty() && facts->l4t().empty() &&
                      !pair.launch && !pair.awaited_launch;
    return none ? model::GpuUse::kNoGpu : model::GpuUse::kUnknown;
  }
  if (report.MeasurementAt(pair.gpu.result).gpu->always_idle) {
    return pair.readings >= kFewestReadings ? model::GpuUse::kNeverUsed
                                            : model::GpuUse::kUnknown;
  }
  const double others = pair.cpu.gpu_load.value_or(0);
  return others > 0 && *pair.gpu.gpu_load < others + kVisibleLoad
             ? model::GpuUse::kBusyAnyway
             : model::GpuUse::kUsed;
}

void InferCause(const model::Report& report, model::GpuPair& pair) {
  pair.delay = pair.gpu.time - pair.cpu.time;
  if (pair.comparison.verdict != model::Verdict::kSlower ||
      pair.delay <= Seconds::zero() || !pair.start_up || IsUnused(pair.use)) {
    return;
  }
  // Where the script's stopwatch is the time, what it leaves out is no part of
  // the delay.
  Seconds counted = pair.start_up->time;
  if (!measure::ParamOf(report.CaseAt(pair.gpu.result), "time").empty() &&
      pair.gpu.outside && pair.cpu.outside) {
    counted -= std::clamp(*pair.gpu.outside - *pair.cpu.outside,
                          Seconds::zero(), counted);
  }
  pair.beyond_start_up = std::max(Seconds::zero(), pair.delay - counted);
  if (pair.beyond_start_up <= pair.delay / 2) {
    pair.likely_cause = model::Cause::kStartUp;
  } else if (pair.use == model::GpuUse::kUsed &&
             *pair.gpu.gpu_load >= kHighLoad) {
    pair.likely_cause = model::Cause::kKernels;
  } else if (pair.launch || pair.awaited_launch) {
    pair.likely_cause = pair.use == model::GpuUse::kUsed
                            ? model::Cause::kLaunches
                            : model::Cause::kUnknown;
  }
}

}  // namespace

std::vector<model::GpuPair> FindGpuPairs(const model::Report& report) {
  std::vector<model::GpuPair> pairs;
  for (const auto& [visible, hidden] : PairedCases(report)) {
    for (size_t device = 0; device < report.devices.size(); ++device) {
      const size_t gpu = report.IndexOf(device, visible);
      const size_t cpu = report.IndexOf(device, hidden);
      const std::optional<model::Comparison> comparison =
          compare::Compare(report, gpu, cpu);
      if (!comparison) continue;
      model::GpuPair& pair = pairs.emplace_back();
      pair.gpu = SideOf(report, gpu);
      pair.cpu = SideOf(report, cpu);
      pair.comparison = *comparison;
      if (const auto& watched = report.MeasurementAt(gpu).gpu) {
        pair.readings = watched->readings *
                        static_cast<double>(report.results[gpu].rounds.size());
      }
      AddProbes(report, pair);
      pair.use = JudgeUse(report, pair);
      InferCause(report, pair);
    }
  }
  return pairs;
}

}  // namespace boardbench::explain
