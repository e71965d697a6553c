#include "reports/analysis/explain/probes.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::explain {
namespace {

void KeepBest(const Probes::Rate& rate, std::optional<Probes::Rate>& best) {
  if (rate.per_s > (best ? best->per_s : 0) && std::isfinite(rate.per_s)) {
    best = rate;
  }
}

}  // namespace

Probes::Probes(const model::Report& report) : report_(report) {
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (catalog::IsProbe(report.CaseAt(i)) &&
        compare::IsComparable(report.results[i])) {
      by_key_[Key(i, catalog::RoleOf(report.CaseAt(i)))].push_back(i);
    }
  }
  for (auto& [key, probes] : by_key_) {
    std::stable_sort(probes.begin(), probes.end(),
                     [&](size_t a, size_t b) { return Bytes(a) < Bytes(b); });
  }
}

std::optional<Probes::Rate> Probes::Arithmetic(size_t result) const {
  std::optional<Rate> best;
  for (const size_t probe :
       Find(result, catalog::WorkloadRole::kArithmeticProbe)) {
    const v1::Case& spec = report_.CaseAt(probe);
    if (measure::IsFp32Peak(spec))
      KeepBest({probe, spec.work().flops() / Time(probe)}, best);
  }
  return best;
}

std::optional<Probes::Rate> Probes::Bandwidth(size_t result) const {
  // A probe that is a little smaller meets the same caches.
  constexpr double kSlack = 0.8;
  const std::vector<size_t> probes =
      Find(result, catalog::WorkloadRole::kBandwidthProbe);
  std::optional<Rate> best;
  for (const size_t probe : probes) {
    if (Bytes(probe) >= kSlack * Bytes(result) || probe == probes.back()) {
      KeepBest({probe, Bytes(probe) / Time(probe)}, best);
    }
  }
  return best;
}

std::optional<Probes::Rate> Probes::Launches(size_t result,
                                             const std::string& wait) const {
  std::optional<Rate> best;
  for (const size_t probe : Find(result, catalog::WorkloadRole::kLaunchProbe)) {
    if (measure::ParamOf(report_.CaseAt(probe), "wait") == wait) {
      KeepBest({probe, 1 / Time(probe)}, best);
    }
  }
  return best;
}

std::optional<Probes::Rate> Probes::Copies(size_t result, double bytes,
                                           const std::string& direction,
                                           const std::string& memory) const {
  std::optional<size_t> below;
  std::optional<size_t> above;
  for (const size_t probe :
       Find(result, catalog::WorkloadRole::kTransferProbe)) {
    const v1::Case& spec = report_.CaseAt(probe);
    if (measure::ParamOf(spec, "direction") != direction ||
        measure::ParamOf(spec, "memory") != memory) {
      continue;
    }
    if (Bytes(probe) <= bytes) {
      below = probe;
    } else if (!above) {
      above = probe;
    }
  }
  std::optional<Rate> rate;
  if (below && above) {
    const double along =
        (bytes - Bytes(*below)) / (Bytes(*above) - Bytes(*below));
    KeepBest({along < 0.5 ? *below : *above,
              bytes / std::lerp(Time(*below), Time(*above), along)},
             rate);
  } else if (const auto nearest = below ? below : above) {
    KeepBest({*nearest, Bytes(*nearest) / Time(*nearest)}, rate);
  }
  return rate;
}

std::string Probes::Key(size_t result, catalog::WorkloadRole role) const {
  const v1::Case& spec = report_.CaseAt(result);
  return absl::StrCat(
      report_.DeviceOf(result), " ", static_cast<int>(role), " ",
      spec.backend(), " ", compare::ThreadsOf(report_, result), " ",
      measure::ParamOf(spec, "isa"), " ", measure::ParamOf(spec, "gpu"), " ",
      measure::CoresOf(report_.MeasurementAt(result)), " ",
      compare::ConditionsOf(spec));
}

std::vector<size_t> Probes::Find(size_t result,
                                 catalog::WorkloadRole role) const {
  const auto found = by_key_.find(Key(result, role));
  return found == by_key_.end() ? std::vector<size_t>() : found->second;
}

double Probes::Bytes(size_t result) const {
  const double bytes = report_.CaseAt(result).work().bytes();
  return bytes > 0 ? bytes : 0;
}

double Probes::Time(size_t result) const {
  return report_.MeasurementAt(result).time.value;
}

}  // namespace boardbench::explain
