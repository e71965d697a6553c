#include "reports/analysis/explain/crossover.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::explain {
namespace {

using Key = std::map<std::string, std::string>;

// What the cases of one sweep share, and what those of one series share too.
std::pair<Key, Key> KeysOf(const v1::Case& spec, const std::string& swept) {
  Key sweep = {{" workload", spec.workload()}, {" swept", swept}};
  Key series = {{" name", spec.name()}, {" backend", spec.backend()}};
  for (const auto& [name, value] : spec.params().fields()) {
    if (name == swept) continue;
    (catalog::IsVariantParam(name) ? series : sweep)[name] =
        measure::ParamOf(spec, name);
  }
  if (measure::IsLanguageModel(spec)) {
    sweep["model"] = spec.task().name();
    series["model"] = spec.task().model_sha256();
  }
  return {sweep, series};
}

using Candidates = std::map<Key, std::map<Key, model::SizeSweep::Series>>;

// A command's sizes are the numbers in its `params`. They are written into its
// other parameters, so only the label tells which series it is in. `lead` is
// the first case of its group.
void AddCommandSizes(const v1::Case& spec, const v1::Case& lead, size_t index,
                     Candidates& candidates) {
  const auto table = spec.params().fields().find("params");
  if (table == spec.params().fields().end()) return;
  const auto& entries = table->second.struct_value().fields();
  for (const auto& [name, value] : entries) {
    const double size = value.number_value();
    if (!std::isfinite(size) || size <= 0) continue;
    Key sweep = {{" name", lead.name()}, {" swept", name}};
    for (const auto& [other, setting] : entries) {
      if (other != name) sweep[other] = ParamText(setting);
    }
    const std::string series = absl::StrReplaceAll(
        spec.label() + " ",
        {{absl::StrCat(" ", name, "=", ParamText(value), " "), " "}});
    candidates[sweep][{{" label", series}}].emplace(size, index);
  }
}

bool ChangesWork(const model::Report& report,
                 const model::SizeSweep::Series& series) {
  if (catalog::IsCommand(report.cases[series.begin()->second].spec))
    return series.size() > 1;
  const v1::Work& least = report.cases[series.begin()->second].spec.work();
  const v1::Work& most = report.cases[series.rbegin()->second].spec.work();
  return series.size() > 1 &&
         (least.flops() != most.flops() || least.bytes() != most.bytes());
}

// The sizes at which a curve's variant was to be measured, and has no time. One
// that it does not support is no gap: there the device can do no better.
std::vector<double> GapsOf(const model::Report& report, const Curve& curve) {
  const size_t device = report.DeviceOf(curve.begin()->second);
  std::vector<double> gaps;
  for (const model::SizeSweep& sweep : report.sweeps) {
    for (const model::SizeSweep::Series& series : sweep.series) {
      const auto in_series = [&](const auto& point) {
        const auto planned = series.find(point.first);
        return planned != series.end() &&
               report.IndexOf(device, planned->second) == point.second;
      };
      if (!std::all_of(curve.begin(), curve.end(), in_series)) continue;
      for (const auto& [size, case_index] : series) {
        if (!curve.contains(size) &&
            report.results[report.IndexOf(device, case_index)].status !=
                v1::CASE_UNSUPPORTED)
          gaps.push_back(size);
      }
      return gaps;
    }
  }
  return gaps;
}

// The variants of which the best runs at each size.
using Team = std::vector<Curve>;

std::optional<model::Race> RunRace(const model::Report& report,
                                   const Team& challengers,
                                   const Team& baselines,
                                   model::Timing timing) {
  const Curve baseline = BestOf(report, baselines, timing);
  model::Race race;
  for (const auto& [size, result] : BestOf(report, challengers, timing)) {
    const auto other = baseline.find(size);
    if (other == baseline.end()) continue;
    const auto comparison =
        compare::Compare(report, result, other->second, timing);
    if (!comparison) continue;
    race.points.push_back({size, result, *comparison});
    const model::Verdict verdict = comparison->verdict;
    if (verdict != model::Verdict::kFaster &&
        verdict != model::Verdict::kSlower)
      continue;
    if (race.leads.empty() || race.leads.back().verdict != verdict) {
      race.leads.push_back({verdict, size});
    }
    race.leads.back().to = size;
  }
  return race.points.size() > 1 ? std::optional(race) : std::nullopt;
}

void AddCrossover(const model::Report& report, size_t sweep,
                  const Team& challenger, const Team& baseline,
                  std::vector<model::Crossover>& found) {
  std::optional<model::Race> steady =
      RunRace(report, challenger, baseline, model::Timing::kSteady);
  if (!steady) return;
  const bool transfers = std::any_of(
      steady->points.begin(), steady->points.end(),
      [&](const model::RacePoint& point) {
        return measure::HasTransfers(report.MeasurementAt(point.result)) ||
               measure::HasTransfers(
                   report.MeasurementAt(point.comparison.baseline));
      });
  found.push_back({sweep, *std::move(steady)});
  if (transfers) {
    found.back().with_transfers =
        RunRace(report, challenger, baseline, model::Timing::kWithTransfers);
  }
}

void RaceVariants(const model::Report& report, size_t sweep,
                  const std::vector<Curve>& curves,
                  std::vector<model::Crossover>& found) {
  std::vector<Curve> hosts;
  std::vector<Curve> accelerators;
  for (const Curve& curve : curves) {
    const model::Measurement& first =
        report.MeasurementAt(curve.begin()->second);
    (measure::IsAccelerated(first) ? accelerators : hosts).push_back(curve);
  }
  const std::vector<Curve>& alike = hosts.empty() ? accelerators : hosts;
  for (size_t i = 1; i < alike.size(); ++i) {
    AddCrossover(report, sweep, {alike[i]}, {alike[0]}, found);
  }
  const auto conditions = [&](const Curve& curve) {
    return compare::ConditionsOf(report.CaseAt(curve.begin()->second));
  };
  for (const Curve& curve : accelerators) {
    Team rivals = hosts;
    std::erase_if(rivals, [&](const Curve& host) {
      return conditions(host) != conditions(curve);
    });
    AddCrossover(report, sweep, {curve}, rivals, found);
  }
}

// `devices` has each one's curves, and each has some.
void RaceDevices(const model::Report& report, size_t sweep,
                 const std::vector<Team>& devices,
                 std::vector<model::Crossover>& found) {
  const auto standing = [&](const Team& team) {
    const Curve best = BestOf(report, team);
    const auto& [size, result] = *best.rbegin();
    return std::pair(-size, report.MeasurementAt(result).time.value);
  };
  const auto champion = std::min_element(
      devices.begin(), devices.end(),
      [&](const Team& a, const Team& b) { return standing(a) < standing(b); });
  for (const Team& other : devices) {
    if (&other != &*champion) {
      AddCrossover(report, sweep, *champion, other, found);
    }
  }
}

}  // namespace

std::vector<model::SizeSweep> FindSweeps(const model::Report& report) {
  Candidates candidates;
  std::map<std::string, const v1::Case*> leads;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    if (catalog::IsProbe(spec)) continue;
    if (catalog::IsCommand(spec)) {
      const v1::Case* lead = leads.emplace(spec.group(), &spec).first->second;
      AddCommandSizes(spec, spec.group().empty() ? spec : *lead, i, candidates);
      continue;
    }
    for (const auto& [name, value] : spec.params().fields()) {
      const double size = value.number_value();
      const bool is_size = size > 0 || (size == 0 && value.has_number_value() &&
                                        measure::IsLanguageModel(spec));
      if (catalog::IsVariantParam(name) || !std::isfinite(size) || !is_size)
        continue;
      const auto [sweep, series] = KeysOf(spec, name);
      candidates[sweep][series].emplace(size, i);
    }
  }
  const auto by_first_case = [](const model::SizeSweep::Series& a,
                                const model::SizeSweep::Series& b) {
    return a.begin()->second < b.begin()->second;
  };
  std::vector<model::SizeSweep> sweeps;
  for (const auto& [key, all_series] : candidates) {
    model::SizeSweep sweep{key.at(" swept")};
    for (const auto& [series_key, series] : all_series) {
      if (ChangesWork(report, series)) sweep.series.push_back(series);
    }
    std::sort(sweep.series.begin(), sweep.series.end(), by_first_case);
    if (!sweep.series.empty()) sweeps.push_back(std::move(sweep));
  }
  std::stable_sort(sweeps.begin(), sweeps.end(),
                   [&](const model::SizeSweep& a, const model::SizeSweep& b) {
                     return by_first_case(a.series[0], b.series[0]);
                   });
  return sweeps;
}

bool IsOfLanguageModel(const model::Report& report,
                       const model::SizeSweep& sweep) {
  return measure::IsLanguageModel(
      report.cases[sweep.series.front().begin()->second].spec);
}

std::vector<Curve> CurvesOf(const model::Report& report,
                            const model::SizeSweep& sweep, size_t device) {
  std::vector<Curve> curves;
  for (const model::SizeSweep::Series& series : sweep.series) {
    Curve curve;
    for (const auto& [size, case_index] : series) {
      const size_t result = report.IndexOf(device, case_index);
      if (compare::IsComparable(report.results[result])) curve[size] = result;
    }
    if (curve.size() > 1) curves.push_back(std::move(curve));
  }
  return curves;
}

Curve BestOf(const model::Report& report, const std::vector<Curve>& curves,
             model::Timing timing) {
  Curve best;
  for (const Curve& curve : curves) {
    for (const auto& [size, result] : curve) {
      size_t& kept = best.emplace(size, result).first->second;
      kept = *compare::Fastest(report, {kept, result}, timing);
    }
  }
  if (curves.size() < 2) return best;
  Curve known = best;
  for (const Curve& curve : curves) {
    const auto leads = [&](Curve::const_iterator point) {
      return best.at(point->first) == point->second;
    };
    for (const double size : GapsOf(report, curve)) {
      const auto above = curve.upper_bound(size);
      if ((above != curve.end() && leads(above)) ||
          (above != curve.begin() && leads(std::prev(above))))
        known.erase(size);
    }
  }
  return known;
}

std::vector<model::Crossover> FindCrossovers(const model::Report& report) {
  std::vector<model::Crossover> found;
  for (size_t sweep = 0; sweep < report.sweeps.size(); ++sweep) {
    if (IsOfLanguageModel(report, report.sweeps[sweep])) continue;
    std::vector<Team> devices;
    for (size_t device = 0; device < report.devices.size(); ++device) {
      const auto curves = CurvesOf(report, report.sweeps[sweep], device);
      if (curves.empty()) continue;
      RaceVariants(report, sweep, curves, found);
      if (!BestOf(report, curves).empty()) devices.push_back(curves);
    }
    RaceDevices(report, sweep, devices, found);
  }
  return found;
}

}  // namespace boardbench::explain
