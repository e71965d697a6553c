#include "reports/analysis/explain/break_even.h"

#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench {
namespace {

// The time by which a result exceeds its baseline, with the ratio's interval.
Estimate Excess(const Report& report, const Comparison& comparison,
                Timing timing) {
  const double base = TimeOf(report.results[comparison.baseline], timing).value;
  Estimate excess{(comparison.ratio.value - 1) * base};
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
Repayment Repay(const Report& report, const BreakEven& pair,
                const Interval& delay, Timing timing) {
  const Comparison warm = *Compare(report, pair.result, pair.baseline, timing);
  const Estimate excess = Excess(report, warm, timing);
  Repayment repayment{warm.verdict, Seconds(-excess.value)};
  if (!excess.interval) return repayment;
  repayment.fewest = Runs(delay.low, excess.interval->low);
  if (warm.verdict == Verdict::kFaster) {
    repayment.runs = Runs(pair.delay.count(), excess.value);
    repayment.most = Runs(delay.high, excess.interval->high);
  }
  return repayment;
}

std::optional<BreakEven> BreakEvenOf(const Report& report, size_t late,
                                     size_t early) {
  const Measurement& ours = report.MeasurementAt(late);
  const Measurement& theirs = report.MeasurementAt(early);
  if (!theirs.cold || ours.cold <= theirs.cold) return std::nullopt;
  const auto cold = Compare(report, late, early, Timing::kCold);
  if (!cold || cold->verdict != Verdict::kSlower) return std::nullopt;
  const Estimate delay = Excess(report, *cold, Timing::kCold);
  BreakEven found{late, early, Seconds(delay.value)};
  found.steady = Repay(report, found, *delay.interval, Timing::kSteady);
  if (HasTransfers(ours) || HasTransfers(theirs)) {
    found.with_transfers =
        Repay(report, found, *delay.interval, Timing::kWithTransfers);
  }
  return found;
}

}  // namespace

std::vector<BreakEven> FindBreakEvens(const Report& report,
                                      const Variants& variants) {
  std::vector<BreakEven> found;
  std::set<std::pair<size_t, size_t>> tried;
  const auto add = [&](size_t late, size_t early, bool only_if_repaid) {
    const auto pair = BreakEvenOf(report, late, early);
    if (pair && (pair->steady.runs || !only_if_repaid) &&
        tried.emplace(late, early).second) {
      found.push_back(*pair);
    }
  };
  for (size_t i = 0; i < report.results.size(); ++i) {
    const Result& result = report.results[i];
    if (IsProbe(report.CaseOf(result)) || !IsComparable(result)) continue;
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

}  // namespace boardbench
