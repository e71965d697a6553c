#include "reports/analysis/explain/break_even.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <utility>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::explain {
namespace {

// By the stopwatch that `timing` names, which is not that of a whole run.
double TimeIn(const model::Result& result, size_t round, model::Timing timing) {
  if (timing == model::Timing::kSteady) return result.round_medians[round];
  const model::RoundTimes& times = result.round_times[round];
  return timing == model::Timing::kCold ? times.cold_s : times.with_transfers_s;
}

// The median of the differences in each block. They need one in common.
stats::Estimate PairedExcess(const model::Result& result,
                             const model::Result& baseline,
                             model::Timing timing) {
  const auto blocks = [](const model::Result& side) {
    std::vector<uint32_t> all(side.round_times.size());
    std::ranges::transform(side.round_times, all.begin(),
                           &model::RoundTimes::block);
    return all;
  };
  std::vector<double> steps;
  double widest = std::numeric_limits<double>::min();
  for (const auto& [ours, theirs] :
       compare::MatchBlocks(blocks(result), blocks(baseline))) {
    steps.push_back(TimeIn(result, ours, timing) -
                    TimeIn(baseline, theirs, timing));
    widest = std::max(widest, std::abs(steps.back()));
  }
  stats::Estimate excess{stats::Median(steps)};
  // A median's interval takes positive values.
  for (double& step : steps) step = 2 + step / widest;
  if (const auto ends = stats::EstimateMedian(steps).interval)
    excess.interval = {(ends->low - 2) * widest, (ends->high - 2) * widest};
  return excess;
}

// Independent errors add in squares.
stats::Estimate UnpairedExcess(const stats::Estimate& ours,
                               const stats::Estimate& theirs) {
  stats::Estimate excess{ours.value - theirs.value};
  if (!ours.interval || !theirs.interval) return excess;
  excess.interval = {
      excess.value - std::hypot(ours.value - ours.interval->low,
                                theirs.interval->high - theirs.value),
      excess.value + std::hypot(ours.interval->high - ours.value,
                                theirs.value - theirs.interval->low)};
  return excess;
}

// The time by which a result exceeds its baseline. Their ratio would not do:
// it magnifies the noise of a short baseline to the size of the longer time.
stats::Estimate Excess(const model::Report& report, size_t result,
                       size_t baseline, model::Timing timing) {
  if (report.DeviceOf(result) == report.DeviceOf(baseline))
    return PairedExcess(report.results[result], report.results[baseline],
                        timing);
  const auto standing = [&](size_t index) {
    return timing == model::Timing::kSteady
               ? report.MeasurementAt(index).standing
               : compare::TimeOf(report.results[index], timing);
  };
  return UnpairedExcess(standing(result), standing(baseline));
}

// The cold start holds the first operation, so only later ones save anything.
std::optional<double> Runs(double delay_s, double excess_s) {
  const double runs = 1 + std::ceil(delay_s / -excess_s);
  return excess_s < 0 && std::isfinite(runs) ? std::optional(runs)
                                             : std::nullopt;
}

// The range takes both intervals at their kindest, then at their harshest.
model::Repayment Repay(const model::Report& report,
                       const model::BreakEven& pair,
                       const stats::Interval& delay, model::Timing timing) {
  const model::Comparison warm =
      *compare::Compare(report, pair.result, pair.baseline, timing);
  const stats::Estimate excess =
      Excess(report, pair.result, pair.baseline, timing);
  model::Repayment repayment{warm.verdict, Seconds(-excess.value)};
  if (!excess.interval) return repayment;
  if (excess.interval->Contains(0)) repayment.verdict = model::Verdict::kTie;
  repayment.fewest = Runs(std::max(delay.low, 0.0), excess.interval->low);
  if (repayment.verdict == model::Verdict::kFaster) {
    repayment.runs = Runs(pair.delay.count(), excess.value);
    repayment.most = Runs(delay.high, excess.interval->high);
  }
  return repayment;
}

std::optional<model::BreakEven> BreakEvenOf(const model::Report& report,
                                            size_t late, size_t early) {
  const model::Measurement& ours = report.MeasurementAt(late);
  const model::Measurement& theirs = report.MeasurementAt(early);
  if (ours.language || !theirs.cold || ours.cold <= theirs.cold)
    return std::nullopt;
  const auto cold = compare::Compare(report, late, early, model::Timing::kCold);
  if (!cold || cold->verdict != model::Verdict::kSlower) return std::nullopt;
  const stats::Estimate delay =
      Excess(report, late, early, model::Timing::kCold);
  model::BreakEven found{late, early, Seconds(delay.value)};
  found.steady = Repay(report, found, *delay.interval, model::Timing::kSteady);
  if (measure::HasTransfers(ours) || measure::HasTransfers(theirs)) {
    found.with_transfers =
        Repay(report, found, *delay.interval, model::Timing::kWithTransfers);
  }
  return found;
}

}  // namespace

std::vector<model::BreakEven> FindBreakEvens(
    const model::Report& report, const compare::Variants& variants) {
  std::vector<model::BreakEven> found;
  std::set<std::pair<size_t, size_t>> tried;
  const auto add = [&](size_t late, size_t early, bool only_if_repaid) {
    const auto pair = BreakEvenOf(report, late, early);
    if (pair && (pair->steady.runs || !only_if_repaid) &&
        tried.emplace(late, early).second) {
      found.push_back(*pair);
    }
  };
  for (size_t i = 0; i < report.results.size(); ++i) {
    const model::Result& result = report.results[i];
    if (catalog::IsProbe(report.CaseOf(result)) ||
        !compare::IsComparable(result))
      continue;
    if (const auto rival = variants.Rival(i)) {
      add(i, *rival, /*only_if_repaid=*/false);
      add(*rival, i, /*only_if_repaid=*/true);
    }
    if (const auto& fastest = result.against_fastest) {
      add(fastest->baseline, i, /*only_if_repaid=*/true);
    }
  }
  return found;
}

}  // namespace boardbench::explain
