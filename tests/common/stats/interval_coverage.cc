// Prints the tables of docs/methods/statistics.md.
#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_format.h"
#include "tests/common/stats/simulation.h"

namespace boardbench {
namespace {

constexpr int kTrials = 2000;
constexpr std::array kCorrelations = {0.0, 0.3, 0.6, 0.8};

struct Summary {
  Coverage mean;
  double worst = 1;
};

Summary Summarize(Quantity quantity, double correlation,
                  const std::vector<size_t>& budgets) {
  const std::vector<Scenario> scenarios =
      Scenarios(quantity, correlation, budgets);
  Summary summary;
  for (const Scenario& scenario : scenarios) {
    const Coverage coverage = MeasureCoverage(scenario, kTrials);
    summary.mean.ours += coverage.ours / scenarios.size();
    summary.mean.plain += coverage.plain / scenarios.size();
    summary.mean.width_over_plain +=
        coverage.width_over_plain / scenarios.size();
    summary.worst = std::min(summary.worst, coverage.ours);
  }
  return summary;
}

void PrintMedians() {
  absl::PrintF(
      "| Correlation | Budget, rounds | Coverage | Worst scenario | "
      "Plain interval | Width over plain |\n|---|---|---|---|---|---|\n");
  for (const double correlation : kCorrelations) {
    for (const size_t budget : {6, 25, 120}) {
      const Summary row = Summarize(Quantity::kMedian, correlation, {budget});
      absl::PrintF("| %g | %d | %.1f%% | %.1f%% | %.1f%% | %.2f |\n",
                   correlation, budget, row.mean.ours * 100, row.worst * 100,
                   row.mean.plain * 100, row.mean.width_over_plain);
    }
  }
}

void PrintRatios() {
  absl::PrintF(
      "\n| Correlation | Paired | Worst scenario | Unpaired | Worst scenario "
      "|\n|---|---|---|---|---|\n");
  for (const double correlation : kCorrelations) {
    absl::PrintF("| %g |", correlation);
    for (const Quantity quantity :
         {Quantity::kPairedRatio, Quantity::kUnpairedRatio}) {
      const Summary row = Summarize(quantity, correlation, {6, 25});
      absl::PrintF(" %.1f%% | %.1f%% |", row.mean.ours * 100, row.worst * 100);
    }
    absl::PrintF("\n");
  }
}

void PrintDrift() {
  absl::PrintF(
      "\n| Correlation | Rounds | False alarms | 15%% rise found "
      "|\n|---|---|---|---|\n");
  for (const double correlation : {0.0, 0.3}) {
    for (const size_t rounds : {10, 25, 120}) {
      const Noise noise{Shape::kLogNormal, 0.03, correlation};
      absl::PrintF("| %g | %d | %.1f%% | %.1f%% |\n", correlation, rounds,
                   DriftRate(noise, rounds, 0, kTrials) * 100,
                   DriftRate(noise, rounds, 0.15, kTrials) * 100);
    }
  }
}

}  // namespace
}  // namespace boardbench

int main() {
  boardbench::PrintMedians();
  boardbench::PrintRatios();
  boardbench::PrintDrift();
}
