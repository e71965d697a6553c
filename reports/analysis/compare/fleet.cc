#include "reports/analysis/compare/fleet.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/compare/score.h"

namespace boardbench::compare {
namespace {

// A baseline with many results leaves few cells without a ratio.
size_t ChooseBaseline(const model::Report& report) {
  std::vector<size_t> counts(report.devices.size());
  for (const model::ReportedCase& reported : report.cases) {
    for (const size_t index : reported.ranking)
      ++counts[report.DeviceOf(index)];
  }
  const std::optional<model::Score> score = ScoreDevices(report, std::nullopt);
  if (!score)
    return std::max_element(counts.begin(), counts.end()) - counts.begin();
  return std::max_element(
             score->ranked.begin(), score->ranked.end(),
             [&](const model::DeviceScore& a, const model::DeviceScore& b) {
               return counts[a.device] < counts[b.device];
             })
      ->device;
}

}  // namespace

model::FleetSummary SummarizeFleet(const model::Report& report,
                                   std::optional<size_t> baseline) {
  model::FleetSummary fleet;
  fleet.against_baseline.resize(report.results.size());
  if (report.devices.size() < 2) return fleet;
  fleet.baseline = baseline ? *baseline : ChooseBaseline(report);
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const size_t theirs = report.IndexOf(*fleet.baseline, i);
    if (!IsRanked(report, theirs)) continue;
    for (const size_t index : report.cases[i].ranking) {
      if (index != theirs)
        fleet.against_baseline[index] = Compare(report, index, theirs);
    }
  }
  fleet.score = ScoreDevices(report, fleet.baseline);
  fleet.odd_boards = FindOddBoards(report);

  return fleet;
}

std::map<std::string, double> WorkPerPrice(const model::Report& report,
                                           size_t result) {
  const std::optional<double>& price =
      report.devices[report.DeviceOf(result)].price;
  if (!price || !IsRanked(report, result)) return {};
  const model::Measurement& measured = report.MeasurementAt(result);
  std::map<std::string, double> figures = {
      {"operations_per_s_per_price", 1 / measured.time.value / *price}};
  for (const model::Metric& metric : measured.metrics) {
    if (metric.is_rate)
      figures[metric.name + "_per_price"] = metric.value / *price;
  }
  std::erase_if(figures, [](const auto& figure) {
    return !std::isfinite(figure.second);
  });
  return figures;
}

}  // namespace boardbench::compare
