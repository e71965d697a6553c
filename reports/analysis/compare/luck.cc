#include "reports/analysis/compare/luck.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "common/stats/paired_change.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/critical_value.h"

namespace boardbench::compare {
namespace {

// Even on a calm board, whole runs are taken to differ by this.
constexpr double kLeastRunSpread = 0.015;
// A spell that nobody saw end may be deeper than those that were seen.
constexpr double kUnseenDepth = 1.25;
constexpr double kManyRounds = 1000;

// How far apart the slowest and the fastest stretch of a run are, on a
// logarithmic scale. A stretch is a few rounds, so a lone spike is none.
double Swing(std::span<const double> rounds) {
  const size_t length = std::clamp<size_t>(rounds.size() / 6, 3, 25) | 1;
  std::vector<double> stretches;
  for (size_t i = 0; i + length <= rounds.size(); ++i)
    stretches.push_back(stats::Median(rounds.subspan(i, length)));
  if (stretches.empty()) return 0;
  const auto [fastest, slowest] = std::ranges::minmax(stretches);
  return std::log(slowest) - std::log(fastest);
}

// Any two in a ranking may turn out to be the first and the last.
double CountComparisons(const model::Report& report) {
  std::map<std::string, double> ranked_together;
  for (const model::Result& result : report.results) {
    const v1::Case& spec = report.CaseOf(result);
    if (IsComparable(result))
      ++ranked_together[spec.has_task() ? "task " + spec.task().name()
                                        : spec.id()];
  }
  double pairs = 0;
  for (const auto& [ranking, count] : ranked_together)
    pairs += count * (count - 1) / 2;
  return std::max(pairs, 1.0);
}

// A spell that one board went into or out of may have lasted another's whole
// run. In a large fleet, the worst tenth speak only for themselves.
void AllowForSpells(const std::vector<size_t>& alike, double least,
                    model::Report& report) {
  std::vector<double> swings;
  std::vector<double> shared = {0};
  for (const size_t index : alike) {
    swings.push_back(Swing(report.results[index].round_medians));
    // That has a cause, which is this board's own.
    if (!measure::WasThrottled(report.results[index]))
      shared.push_back(swings.back());
  }
  std::ranges::sort(shared);
  const double common = shared[shared.size() - 1 - (shared.size() - 1) / 10];
  for (size_t i = 0; i < alike.size(); ++i) {
    model::Measurement& measured = *report.results[alike[i]].measurement;
    // A ratio adds its two sides in squares.
    measured.standing = Widened(
        measured.time, report.widening,
        least + kUnseenDepth * std::max(common, swings[i]) / std::sqrt(2));
  }
}

}  // namespace

void AllowForLuck(model::Report& report) {
  const double critical = measure::CriticalValue(
      kManyRounds, stats::kFalseAlarms / CountComparisons(report));
  report.widening =
      critical / measure::CriticalValue(kManyRounds, stats::kFalseAlarms);
  std::map<std::string, std::vector<size_t>> devices_by_model;
  for (size_t i = 0; i < report.devices.size(); ++i) {
    const std::string model = BoardModelOf(report.devices[i]);
    devices_by_model[model.empty() ? "\n" + report.devices[i].name : model]
        .push_back(i);
  }
  for (const auto& [model, devices] : devices_by_model) {
    for (size_t case_index = 0; case_index < report.cases.size();
         ++case_index) {
      std::vector<size_t> alike;
      for (const size_t device : devices) {
        const size_t index = report.IndexOf(device, case_index);
        if (report.results[index].measurement) alike.push_back(index);
      }
      AllowForSpells(alike, critical * kLeastRunSpread, report);
    }
  }
}

stats::Estimate Widened(stats::Estimate estimate, double factor, double luck) {
  if (!estimate.interval) return estimate;
  const auto reach = [&](double end) {
    constexpr double kLongest = 100;
    return std::exp(std::min(
        kLongest,
        std::hypot(factor * (std::log(end) - std::log(estimate.value)), luck)));
  };
  estimate.interval = {estimate.value / reach(estimate.interval->low),
                       estimate.value * reach(estimate.interval->high)};
  return estimate;
}

}  // namespace boardbench::compare
