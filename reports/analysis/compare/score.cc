#include "reports/analysis/compare/score.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::compare {
namespace {

// Absent if it may be ranked. A device that broke down early would otherwise
// shrink the score to the few cases that it finished.
std::optional<model::WhyUnscored> WhyUnranked(const model::Report& report,
                                              size_t device) {
  size_t scorable = 0;
  size_t lost = 0;
  bool own_load = false;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const size_t index = report.IndexOf(device, i);
    const v1::CaseStatus status = report.results[index].status;
    if (model::IsPending(status)) return model::WhyUnscored::kUnfinished;
    scorable += IsScorable(report, index);
    lost += status != v1::CASE_OK && status != v1::CASE_UNSUPPORTED;
    own_load |= HasOwnLoad(report.results[index]);
  }
  if (scorable == 0 && own_load) return model::WhyUnscored::kOtherLoad;
  if (scorable == 0) return model::WhyUnscored::kNothingVerified;
  if (lost > scorable) return model::WhyUnscored::kMostlyLost;
  return std::nullopt;
}

size_t CountScorable(const model::Report& report,
                     const std::vector<size_t>& devices, size_t case_index) {
  return std::count_if(devices.begin(), devices.end(), [&](size_t device) {
    return IsScorable(report, report.IndexOf(device, case_index));
  });
}

// Where no case is common to all, the one that most devices ran decides.
std::vector<size_t> ChooseDevices(const model::Report& report,
                                  model::Score& score) {
  std::vector<size_t> devices;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    if (const auto why = WhyUnranked(report, device)) {
      score.unranked.push_back({device, *why});
    } else {
      devices.push_back(device);
    }
  }
  size_t widest = 0;
  size_t most = 0;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (const size_t count = CountScorable(report, devices, i); count > most) {
      most = count;
      widest = i;
    }
  }
  std::erase_if(devices, [&](size_t device) {
    if (IsScorable(report, report.IndexOf(device, widest))) return false;
    score.unranked.push_back({device, model::WhyUnscored::kNothingInCommon});
    return true;
  });
  return devices;
}

model::Verdict VerdictOn(const model::DeviceScore& ours,
                         const model::DeviceScore& theirs) {
  return Judge(0, stats::EstimateUnpairedRatio(ours.time, theirs.time)).verdict;
}

void AddSpeeds(std::optional<size_t> baseline, model::Score& score) {
  const model::DeviceScore* reference = &score.ranked.front();
  for (const model::DeviceScore& own : score.ranked) {
    if (own.device == baseline) reference = &own;
  }
  score.reference = reference->device;
  for (model::DeviceScore& own : score.ranked) {
    own.speed = {1};
    if (&own != reference) {
      own.speed = stats::EstimateUnpairedRatio(reference->time, own.time);
      own.verdict = VerdictOn(own, *reference);
    }
    if (!own.time.interval) continue;
    own.place = 1 + std::count_if(score.ranked.data(), &own,
                                  [&](const model::DeviceScore& other) {
                                    return VerdictOn(own, other) ==
                                           model::Verdict::kSlower;
                                  });
  }
}

void AddValues(const model::Report& report, model::Score& score) {
  const auto cost = [&](const model::DeviceScore& own) {
    return Scaled(own.time, *report.devices[own.device].price);
  };
  std::vector<model::DeviceScore*> priced;
  for (model::DeviceScore& own : score.ranked) {
    if (report.devices[own.device].price && std::isnormal(cost(own).value))
      priced.push_back(&own);
  }
  if (priced.size() < 2 || CurrenciesOf(report).size() > 1) return;
  const model::DeviceScore* best = *std::min_element(
      priced.begin(), priced.end(),
      [&](const model::DeviceScore* a, const model::DeviceScore* b) {
        return cost(*a).value < cost(*b).value;
      });
  for (model::DeviceScore* own : priced) {
    own->value = own == best
                     ? stats::Estimate{1}
                     : stats::EstimateUnpairedRatio(cost(*best), cost(*own));
  }
}

}  // namespace

stats::Estimate Scaled(stats::Estimate estimate, double factor) {
  estimate.value *= factor;
  if (estimate.interval) {
    estimate.interval = {estimate.interval->low * factor,
                         estimate.interval->high * factor};
  }
  return estimate;
}

bool IsScorable(const model::Report& report, size_t result) {
  return IsRanked(report, result) && report.MeasurementAt(result).verified &&
         !report.CaseAt(result).implied();
}

stats::Estimate GeometricMean(std::span<const stats::Estimate> estimates) {
  const double count = estimates.size();
  double value = 0;
  stats::Interval ends;
  bool all_have_intervals = true;
  for (const stats::Estimate& estimate : estimates) {
    value += std::log(estimate.value) / count;
    all_have_intervals &= estimate.interval.has_value();
    if (!estimate.interval) continue;
    ends.low += std::log(estimate.interval->low) / count;
    ends.high += std::log(estimate.interval->high) / count;
  }
  if (!all_have_intervals) return {std::exp(value)};
  return {std::exp(value),
          stats::Interval{std::exp(ends.low), std::exp(ends.high)}};
}

stats::Estimate Reciprocal(const stats::Estimate& estimate) {
  if (!estimate.interval) return {1 / estimate.value};
  return {1 / estimate.value, stats::Interval{1 / estimate.interval->high,
                                              1 / estimate.interval->low}};
}

std::optional<model::Score> ScoreDevices(const model::Report& report,
                                         std::optional<size_t> baseline) {
  model::Score score;
  const std::vector<size_t> devices = ChooseDevices(report, score);
  if (devices.size() < 2) return std::nullopt;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (CountScorable(report, devices, i) == devices.size())
      score.cases.push_back(i);
  }
  for (const size_t device : devices) {
    std::vector<stats::Estimate> times;
    times.reserve(score.cases.size());
    for (const size_t i : score.cases) {
      times.push_back(report.MeasurementAt(report.IndexOf(device, i)).standing);
    }
    score.ranked.push_back({.device = device, .time = GeometricMean(times)});
  }
  std::stable_sort(
      score.ranked.begin(), score.ranked.end(),
      [](const model::DeviceScore& a, const model::DeviceScore& b) {
        return a.time.value < b.time.value;
      });
  AddSpeeds(baseline, score);
  AddValues(report, score);
  return score;
}

std::map<std::string, std::string> CurrenciesOf(const model::Report& report) {
  std::map<std::string, std::string> devices;
  for (const model::ReportedDevice& device : report.devices) {
    if (device.price && !device.currency.empty())
      devices.try_emplace(device.currency, device.name);
  }
  return devices;
}

std::vector<model::DeviceScore> ByValue(const model::Score& score) {
  std::vector<model::DeviceScore> priced = score.ranked;
  std::erase_if(priced,
                [](const model::DeviceScore& own) { return !own.value; });
  std::stable_sort(
      priced.begin(), priced.end(),
      [](const model::DeviceScore& a, const model::DeviceScore& b) {
        return a.value->value > b.value->value;
      });
  return priced;
}

}  // namespace boardbench::compare
