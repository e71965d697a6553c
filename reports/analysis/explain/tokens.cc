#include "reports/analysis/explain/tokens.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/explain/crossover.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/params.h"

namespace boardbench::explain {
namespace {

// Fractions of what the probe moved. It counts a triad's three arrays, while a
// CPU also reads the one that it writes, so reading alone can reach four thirds
// of it.
constexpr double kFarBelowCeiling = 0.5;
constexpr double kAtCeiling = 0.75;
constexpr double kSurelyNearCeiling = 0.7;
constexpr double kMostByReading = 1.5;
// The least ratio of times that is worth a finding.
constexpr double kWorthTelling = 1.1;

// The results of language models that can be explained.
std::vector<size_t> SoundLanguageResults(const model::Report& report) {
  std::vector<size_t> results;
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (compare::IsComparable(report.results[i]) &&
        report.MeasurementAt(i).language)
      results.push_back(i);
  }
  return results;
}

double UsableCores(const model::Report& report, size_t result) {
  const auto& facts = report.devices[report.DeviceOf(result)].facts;
  return facts ? facts->cpus_usable() : 0;
}

// What one processor of a board can move.
struct MemorySpeed {
  Probes::Rate best;
  // No more threads could have been tried.
  bool whole = false;
};

// The board's memory is the question, so unlike a kernel's limit, this is the
// best over all threads. Only the largest probes count, as the others may
// have measured a cache.
std::optional<MemorySpeed> MemorySpeedFor(const model::Report& report,
                                          size_t result, bool gpu) {
  constexpr double kSlack = 0.8;
  const auto bytes = [&](size_t index) {
    return report.CaseAt(index).work().bytes();
  };
  std::vector<size_t> probes;
  double largest = 0;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    const size_t probe = report.IndexOf(report.DeviceOf(result), i);
    if (catalog::RoleOf(spec) == catalog::WorkloadRole::kBandwidthProbe &&
        compare::IsComparable(report.results[probe]) &&
        measure::IsAccelerated(report.MeasurementAt(probe)) == gpu &&
        compare::ConditionsOf(spec) ==
            compare::ConditionsOf(report.CaseAt(result))) {
      probes.push_back(probe);
      largest = std::max(largest, bytes(probe));
    }
  }
  MemorySpeed speed{.whole = gpu};
  for (const size_t probe : probes) {
    const double per_s = bytes(probe) / report.MeasurementAt(probe).time.value;
    if (bytes(probe) < kSlack * largest || !std::isnormal(per_s)) continue;
    if (per_s > speed.best.per_s) speed.best = {probe, per_s};
    speed.whole |=
        measure::ParamOf(report.CaseAt(probe), "threads") == "all" ||
        (UsableCores(report, probe) > 0 &&
         compare::ThreadsOf(report, probe) >= UsableCores(report, probe));
  }
  return speed.best.per_s > 0 ? std::optional(speed) : std::nullopt;
}

// The same file and tokens on this board, where more threads made it faster.
std::optional<model::Comparison> WithMoreThreads(const model::Report& report,
                                                 size_t result) {
  const v1::Case& ours = report.CaseAt(result);
  std::optional<model::Comparison> best;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& theirs = report.cases[i].spec;
    const size_t other = report.IndexOf(report.DeviceOf(result), i);
    if (!compare::IsComparable(report.results[other]) ||
        theirs.task().model_sha256() != ours.task().model_sha256() ||
        !measure::IsLanguageModel(theirs) ||
        theirs.backend() != ours.backend() ||
        compare::ConditionsOf(theirs) != compare::ConditionsOf(ours) ||
        report.MeasurementAt(other).language->share_on_gpu !=
            report.MeasurementAt(result).language->share_on_gpu ||
        compare::ThreadsOf(report, other) <= compare::ThreadsOf(report, result))
      continue;
    const auto comparison = compare::Compare(report, result, other);
    if (comparison && comparison->verdict == model::Verdict::kSlower &&
        comparison->ratio.value > (best ? best->ratio.value : 1))
      best = comparison;
  }
  return best;
}

// `share` is the limit's fraction, with the noise of the model and the probes.
model::Reach ReachOf(const model::Report& report,
                     const model::TokenCeiling& ceiling,
                     const stats::Estimate& share) {
  const std::optional<stats::Interval>& ends = share.interval;
  if (ends && ends->high < kFarBelowCeiling) return model::Reach::kFarBelow;
  if (!ends && share.value < kFarBelowCeiling) return model::Reach::kUnclear;
  // The probe's arrays are taken to be beyond the caches, and nothing smaller.
  if (2 * ceiling.bytes <= report.CaseAt(ceiling.limit->probe).work().bytes())
    return model::Reach::kMayBeCached;
  if (share.value > kMostByReading) return model::Reach::kBeyondProbe;
  return share.value >= kAtCeiling && ends && ends->low >= kSurelyNearCeiling &&
                 !ceiling.more_threads
             ? model::Reach::kAtLimit
             : model::Reach::kUnclear;
}

model::TokenCeiling CeilingOf(const model::Report& report, size_t result) {
  const model::Measurement& measured = report.MeasurementAt(result);
  model::TokenCeiling ceiling{.result = result,
                              .bytes = report.CaseAt(result).work().bytes(),
                              .more_threads = WithMoreThreads(report, result)};
  // The layers run one after another, each at its own processor's speed.
  double s_per_byte = 0;
  bool whole_board = true;
  size_t probe = 0;
  for (const bool gpu : {false, true}) {
    const double on_gpu = measured.language->share_on_gpu;
    const double share = gpu ? on_gpu : 1 - on_gpu;
    if (share == 0) continue;
    const std::optional<MemorySpeed> speed =
        MemorySpeedFor(report, result, gpu);
    if (!speed) {
      ceiling.reach = gpu ? model::Reach::kNoGpuProbe : model::Reach::kNoProbe;
      return ceiling;
    }
    s_per_byte += share / speed->best.per_s;
    whole_board &= speed->whole;
    if (share >= 0.5) probe = speed->best.probe;
  }
  ceiling.limit = {model::Cause::kMemory, probe,
                   ceiling.bytes / measured.time.value, 1 / s_per_byte};
  // The main probe's noise stands for both.
  const stats::Estimate ratio = stats::EstimateUnpairedRatio(
      report.MeasurementAt(probe).time, measured.time);
  ceiling.reach =
      whole_board ? ReachOf(report, ceiling,
                            compare::Scaled(
                                ratio, ceiling.limit->fraction() / ratio.value))
                  : model::Reach::kFewProbeThreads;
  return ceiling;
}

std::vector<Curve> DepthCurves(const model::Report& report) {
  std::vector<Curve> curves;
  for (const model::SizeSweep& sweep : report.sweeps) {
    if (sweep.param != "depth" || !IsOfLanguageModel(report, sweep)) continue;
    for (size_t device = 0; device < report.devices.size(); ++device) {
      for (Curve& curve : CurvesOf(report, sweep, device))
        curves.push_back(std::move(curve));
    }
  }
  return curves;
}

// By result: the seconds that a token of depth adds to each token, over the
// whole of its curve.
std::map<size_t, double> MeasuredSlopes(const model::Report& report) {
  std::map<size_t, double> slopes;
  for (const Curve& curve : DepthCurves(report)) {
    const auto& [from, shallow] = *curve.begin();
    const auto& [to, deep] = *curve.rbegin();
    for (const auto& [depth, result] : curve) {
      slopes[result] = (report.MeasurementAt(deep).time.value -
                        report.MeasurementAt(shallow).time.value) /
                       (to - from);
    }
  }
  return slopes;
}

std::optional<model::TokenTrap> SlowingOf(
    const model::Report& report, size_t result,
    const std::map<size_t, double>& slopes) {
  constexpr double kClearlyLowerClock = 0.95;
  const v1::Case& spec = report.CaseAt(result);
  const model::Measurement& measured = report.MeasurementAt(result);
  const auto& pace = measured.language->pace;
  if (!pace) return std::nullopt;
  const bool throttled =
      measure::WasThrottled(report.results[result]) ||
      (pace->late_mhz &&
       *pace->late_mhz < kClearlyLowerClock * *pace->early_mhz);
  // Heat would be in a sweep's slope too.
  const bool swept = !throttled && slopes.contains(result);
  const double slope = swept ? slopes.at(result) : 0;

  const catalog::Params params(spec.params());
  const double answer = params.Real("generate_tokens");
  const double context = std::max(
      params.Real("depth") + params.Real("prompt_tokens") + answer, 1.0);
  const double cache_share =
      static_cast<double>(spec.task().language().cache_bytes()) / context /
      std::max(spec.work().bytes(), 1.0);
  // The middles of the two thirds are this many tokens apart.
  const double apart = answer * 2 / 3;
  const double by_depth =
      1 + apart * std::max(cache_share, slope / measured.time.value);

  const stats::Estimate& growth = pace->growth;
  const bool sure =
      growth.interval ? growth.interval->low > by_depth : throttled;
  if (!sure || !(growth.value > kWorthTelling * by_depth)) return std::nullopt;
  return model::TokenTrap{
      result, throttled ? model::Trap::kThrottling : model::Trap::kSlowing,
      by_depth, swept};
}

}  // namespace

std::vector<model::TokenCeiling> FindCeilings(const model::Report& report) {
  std::vector<model::TokenCeiling> ceilings;
  for (const size_t result : SoundLanguageResults(report)) {
    // Beside a load, its time is that of sharing the memory.
    if (report.CaseAt(result).work().bytes() > 0 &&
        !report.MeasurementAt(result).load.contended())
      ceilings.push_back(CeilingOf(report, result));
  }
  return ceilings;
}

std::vector<model::DepthCost> FindDepthCosts(const model::Report& report) {
  std::vector<model::DepthCost> costs;
  for (const Curve& curve : DepthCurves(report)) {
    const auto& [from, shallow] = *curve.begin();
    const auto& [to, deep] = *curve.rbegin();
    const model::Comparison slower = compare::Judge(
        shallow,
        stats::EstimateUnpairedRatio(report.MeasurementAt(deep).time,
                                     report.MeasurementAt(shallow).time));
    const double by_bytes = report.CaseAt(deep).work().bytes() /
                            report.CaseAt(shallow).work().bytes();
    if (slower.verdict == model::Verdict::kSlower &&
        slower.ratio.value >= kWorthTelling && std::isnormal(by_bytes))
      costs.push_back({deep, slower, from, to, by_bytes,
                       slower.ratio.value <= kWorthTelling * by_bytes});
  }
  return costs;
}

std::vector<model::TokenTrap> FindTraps(const model::Report& report) {
  const std::map<size_t, double> slopes = MeasuredSlopes(report);
  std::vector<model::TokenTrap> traps;
  for (const size_t result : SoundLanguageResults(report)) {
    const model::KnownCaveats& caveats =
        report.MeasurementAt(result).known_caveats;
    if (caveats.swapping) traps.push_back({result, model::Trap::kSwapping});
    if (caveats.gpu_unused)
      traps.push_back({result, model::Trap::kLayersOnCpu});
    if (caveats.vector_instructions)
      traps.push_back({result, model::Trap::kPlainBuild});
    if (const auto slowing = SlowingOf(report, result, slopes))
      traps.push_back(*slowing);
  }
  return traps;
}

}  // namespace boardbench::explain
