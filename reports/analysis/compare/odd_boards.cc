#include "reports/analysis/compare/odd_boards.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "reports/analysis/compare/board_differences.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/score.h"

namespace boardbench::compare {
namespace {

// Of two boards that differ, neither is the odd one.
constexpr size_t kFewestBoards = 3;
// A ratio stands out if its whole interval is beyond this factor, and it is
// this many robust standard deviations from the model's median.
constexpr double kLeastFactor = 1.05;
constexpr double kLeastDeviations = 4;
constexpr double kDeviationPerMad = 1.4826;
// In one case of this many, so that a long suite gives chance no more room.
constexpr size_t kCasesPerOddCase = 5;

// The cases in which a board stands out on one side.
struct OddCases {
  std::vector<size_t> cases;
  std::vector<stats::Estimate> ratios;
};

struct Tally {
  size_t compared = 0;
  OddCases slower;
  OddCases faster;
};

void TallyCase(const model::Report& report, size_t case_index,
               const std::vector<size_t>& devices,
               std::vector<Tally>& tallies) {
  std::vector<std::pair<const stats::Estimate*, Tally*>> boards;
  for (size_t i = 0; i < devices.size(); ++i) {
    const size_t index = report.IndexOf(devices[i], case_index);
    if (IsRanked(report, index))
      boards.emplace_back(&report.MeasurementAt(index).standing, &tallies[i]);
  }
  if (boards.size() < kFewestBoards) return;
  std::stable_sort(boards.begin(), boards.end(),
                   [](const auto& a, const auto& b) {
                     return a.first->value < b.first->value;
                   });
  const std::vector<stats::Estimate> middle = {
      *boards[(boards.size() - 1) / 2].first, *boards[boards.size() / 2].first};
  const stats::Estimate usual = GeometricMean(middle);
  std::vector<double> distances;
  distances.reserve(boards.size());
  for (const auto& [time, tally] : boards)
    distances.push_back(std::abs(std::log(time->value / usual.value)));
  const double reach =
      kLeastDeviations * kDeviationPerMad * stats::Median(distances);
  for (const auto& [time, tally] : boards) {
    const stats::Estimate ratio = stats::EstimateUnpairedRatio(*time, usual);
    if (!ratio.interval) continue;
    ++tally->compared;
    const bool slower = ratio.interval->low > kLeastFactor;
    const bool faster = ratio.interval->high < 1 / kLeastFactor;
    if ((!slower && !faster) || std::abs(std::log(ratio.value)) <= reach)
      continue;
    OddCases& side = slower ? tally->slower : tally->faster;
    side.cases.push_back(case_index);
    side.ratios.push_back(ratio);
  }
}

void FindWithinModel(const model::Report& report, const std::string& model,
                     const std::vector<size_t>& devices,
                     std::vector<model::OddBoard>& found) {
  std::vector<Tally> tallies(devices.size());
  for (size_t i = 0; i < report.cases.size(); ++i)
    TallyCase(report, i, devices, tallies);
  std::vector<BoardDifferences> differences = CompareBoards(report, devices);
  for (size_t i = 0; i < devices.size(); ++i) {
    const Tally& tally = tallies[i];
    const OddCases& side = tally.faster.cases.size() > tally.slower.cases.size()
                               ? tally.faster
                               : tally.slower;
    model::OddBoard odd{.device = devices[i],
                        .model = model,
                        .boards = devices.size(),
                        .cases_compared = tally.compared,
                        .differences = std::move(differences[i].facts)};
    // With a fact that could explain it, one case is worth telling.
    if (!side.cases.empty() &&
        (differences[i].rare ||
         side.cases.size() * kCasesPerOddCase >= tally.compared)) {
      odd.cases = side.cases;
      odd.ratio = GeometricMean(side.ratios);
    }
    if (odd.ratio || differences[i].rare) found.push_back(std::move(odd));
  }
}

}  // namespace

std::string BoardModelOf(const model::ReportedDevice& device) {
  if (!device.facts) return "";
  return device.facts->board().empty() ? device.facts->cpu()
                                       : device.facts->board();
}

std::vector<model::OddBoard> FindOddBoards(const model::Report& report) {
  std::map<std::string, std::vector<size_t>> by_model;
  for (size_t i = 0; i < report.devices.size(); ++i) {
    by_model[BoardModelOf(report.devices[i])].push_back(i);
  }
  std::vector<model::OddBoard> found;
  for (const auto& [model, devices] : by_model) {
    if (!model.empty() && devices.size() >= kFewestBoards)
      FindWithinModel(report, model, devices, found);
  }
  const auto distance = [](const model::OddBoard& odd) {
    return odd.ratio ? std::abs(std::log(odd.ratio->value)) : 0;
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](const model::OddBoard& a, const model::OddBoard& b) {
                     return distance(a) > distance(b);
                   });
  return found;
}

}  // namespace boardbench::compare
