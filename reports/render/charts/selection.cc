#include "reports/render/charts/selection.h"

#include <algorithm>
#include <numeric>

#include "reports/analysis/measure/board_state.h"
#include "reports/render/by_device.h"

namespace boardbench::charts {
namespace {

constexpr size_t kMostInWholeFleet = 16;
constexpr size_t kMostChosen = 8;
constexpr size_t kFirstShown = 3;

}  // namespace

std::vector<size_t> DevicesByScore(const model::Report& report) {
  std::vector<size_t> devices;
  if (const auto& score = report.fleet.score) {
    for (const model::DeviceScore& own : score->ranked)
      devices.push_back(own.device);
    for (const model::UnscoredDevice& own : score->unranked)
      devices.push_back(own.device);
  } else {
    devices.resize(report.devices.size());
    std::iota(devices.begin(), devices.end(), 0);
  }
  return devices;
}

Selection::Selection(const model::Report& report) : report_(report) {
  const std::vector<size_t> order = DevicesByScore(report);
  if (order.size() <= kMostInWholeFleet) {
    devices_.insert(order.begin(), order.end());
    return;
  }
  const auto add = [&](size_t device, size_t places_to_leave) {
    if (devices_.size() + places_to_leave < kMostChosen)
      devices_.insert(device);
  };
  devices_ = {order.front(), report.fleet.baseline.value_or(order.front())};
  if (const auto& score = report.fleet.score)
    add(score->ranked.back().device, 0);
  for (const model::OddBoard& odd : report.fleet.odd_boards) add(odd.device, 2);
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (measure::WasThrottled(report.results[i])) add(report.DeviceOf(i), 0);
  }
  // The rest are spread over the ranking.
  for (size_t i = 0; i < kMostChosen; ++i)
    add(order[i * order.size() / kMostChosen], 0);
  for (const size_t device : devices_)
    loans_.push_back(render::BorrowRoundsOf(report, device));
}

std::vector<size_t> Selection::InDepth(std::span<const size_t> results) const {
  std::vector<size_t> chosen(results.begin(), results.end());
  std::erase_if(chosen, [&](size_t index) {
    return !devices_.contains(report_.DeviceOf(index));
  });
  return chosen;
}

std::vector<size_t> Selection::Shown(std::span<const size_t> results) const {
  std::vector<size_t> chosen;
  for (const size_t index : results) {
    if (chosen.size() < kFirstShown ||
        devices_.contains(report_.DeviceOf(index)))
      chosen.push_back(index);
  }
  return chosen;
}

std::vector<size_t> Selection::Timelines(
    std::span<const size_t> results) const {
  std::vector<size_t> chosen = InDepth(results);
  std::stable_partition(chosen.begin(), chosen.end(), [&](size_t index) {
    return measure::WasThrottled(report_.results[index]);
  });
  if (!is_whole()) chosen.resize(std::min(chosen.size(), kFirstShown));
  return chosen;
}

bool Selection::NeedsOverview(size_t case_index) const {
  return !is_whole() && report_.cases[case_index].ranking.size() > kFirstShown;
}

}  // namespace boardbench::charts
