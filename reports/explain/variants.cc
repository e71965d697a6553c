#include "reports/explain/variants.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "common/param_text.h"
#include "reports/comparisons.h"
#include "reports/measurement.h"

namespace boardbench {

std::string ParamOf(const v1::Case& spec, const std::string& name) {
  const auto found = spec.params().fields().find(name);
  return found == spec.params().fields().end() ? "" : ParamText(found->second);
}

bool IsVariantParam(const std::string& name) {
  return name == "threads" || name == "isa" || name == "gpu" ||
         name == "mode" || name == "power_mode" || name == "clocks";
}

double ThreadsOf(const Report& report, size_t result) {
  const std::string text = ParamOf(report.CaseAt(result), "threads");
  const auto& facts = report.devices[report.DeviceOf(result)].facts;
  if (text == "all") return facts ? facts->cpus_usable() : 0;
  double threads = 0;
  return absl::SimpleAtod(text, &threads) ? threads : 0;
}

std::optional<size_t> Fastest(const Report& report,
                              const std::vector<size_t>& results) {
  if (results.empty()) return std::nullopt;
  return *std::min_element(results.begin(), results.end(),
                           [&](size_t a, size_t b) {
                             return report.MeasurementAt(a).time.value <
                                    report.MeasurementAt(b).time.value;
                           });
}

Variants::Variants(const Report& report) : report_(report) {
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const std::string& group = report.cases[i].spec.group();
    if (!group.empty()) cases_by_group_[group].push_back(i);
  }
}

std::optional<size_t> Variants::Rival(size_t result) const {
  if (IsAccelerated(report_.MeasurementAt(result))) {
    std::vector<size_t> hosts = Others(result);
    std::erase_if(hosts, [&](size_t other) {
      return IsAccelerated(report_.MeasurementAt(other));
    });
    if (!hosts.empty()) return Fastest(report_, hosts);
  }
  if (const auto single = OneThread(result)) return single;
  const auto& first = report_.results[result].against_group;
  return first ? std::optional(first->baseline) : std::nullopt;
}

std::optional<size_t> Variants::OneThread(size_t result) const {
  if (ThreadsOf(report_, result) <= 1) return std::nullopt;
  const std::string isa = ParamOf(report_.CaseAt(result), "isa");
  for (const size_t other : Others(result)) {
    if (ThreadsOf(report_, other) == 1 &&
        ParamOf(report_.CaseAt(other), "isa") == isa) {
      return other;
    }
  }
  return std::nullopt;
}

std::optional<size_t> Variants::BestSibling(size_t result) const {
  std::vector<size_t> siblings = Others(result);
  std::erase_if(siblings, [&](size_t other) {
    return report_.CaseAt(other).backend() != report_.CaseAt(result).backend();
  });
  return Fastest(report_, siblings);
}

std::vector<size_t> Variants::Others(size_t result) const {
  std::vector<size_t> others;
  const auto group = cases_by_group_.find(report_.CaseAt(result).group());
  if (group == cases_by_group_.end()) return others;
  for (const size_t case_index : group->second) {
    const size_t other = report_.IndexOf(report_.DeviceOf(result), case_index);
    if (other != result && IsComparable(report_.results[other])) {
      others.push_back(other);
    }
  }
  return others;
}

}  // namespace boardbench
