#include "reports/analysis/explain/break_even.h"

#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::explain {
namespace {

// The time by which a result exceeds its baseline, with the ratio's interval.
stats::Estimate Excess(const model::Report& report,
                       const model::Comparison& comparison,
                       model::Timing timing) {
  const double base =
      compare::TimeOf(report.results[comparison.baseline], timing).value;
  stats::Estimate excess{(comparison.ratio.value - 1) * base};
  if (const auto& ratio = comparison.ratio.interval) {
    excess.interval = {(ratio->low - 1) * base, (ratio->high - 1) * base};
  }
  return excess;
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
  const stats::Estimate excess = Excess(report, warm, timing);
  model::Repayment repayment{warm.verdict, Seconds(-excess.value)};
  if (!excess.interval) return repayment;
  repayment.fewest = Runs(delay.low, excess.interval->low);
  if (warm.verdict == model::Verdict::kFaster) {
    repayment.runs = Runs(pair.delay.count(), excess.value);
    repayment.most = Runs(delay.high, excess.interval->high);
  }
  return repayment;
}

std::optional<model::BreakEven> BreakEvenOf(const model::Report& report,
                                            size_t late, size_t early) {
  const model::Measurement& ours = report.MeasurementAt(late);
  const model::Measurement& theirs = report.MeasurementAt(early);
  if (!theirs.cold || ours.cold <= theirs.cold) return std::nullopt;
  const auto cold = compare::Compare(report, late, early, model::Timing::kCold);
  if (!cold || cold->verdict != model::Verdict::kSlower) return std::nullopt;
  const stats::Estimate delay = Excess(report, *cold, model::Timing::kCold);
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
