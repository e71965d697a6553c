#include "reports/analysis/gate/differences.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "reports/analysis/measure/facts.h"

namespace boardbench::gate {
namespace {

std::vector<measure::Fact> KnownFacts(const model::Observation& seen) {
  constexpr size_t kDigestShown = 8;
  std::vector<measure::Fact> facts = measure::FactsOf(seen.occasion->facts);
  if (seen.workload_version != 0) {
    facts.push_back({model::FactKind::kWorkload, "workload version",
                     absl::StrCat(seen.workload_version)});
  }
  if (seen.max_streams) {
    facts.push_back({model::FactKind::kSetting, "streams that keep up",
                     absl::StrCat(*seen.max_streams)});
  }
  if (seen.language)
    facts.push_back(
        {model::FactKind::kInputs, kModelFile, seen.language->file});
  facts.push_back({model::FactKind::kInputs, "inputs",
                   seen.input_digest.substr(0, kDigestShown)});
  std::erase_if(facts, [](const measure::Fact& fact) {
    return !fact.between_runs || fact.value.empty();
  });
  return facts;
}

// An agent that lists no clusters named only the first core or the model, and
// most ARM cores only by their architecture.
bool IsEarlierCpuName(const v1::DeviceFacts& earlier,
                      const v1::DeviceFacts& later) {
  if (!earlier.cpu_clusters().empty() || later.cpu_clusters().empty())
    return false;
  return earlier.cpu().starts_with("ARMv8 Processor") ||
         later.cpu().starts_with(earlier.cpu() + " (") ||
         std::ranges::count(later.cpu_clusters(), earlier.cpu(),
                            &v1::CpuCluster::core) > 0;
}

}  // namespace

std::vector<model::Difference> FindDifferences(
    const model::Observation& before, const model::Observation& after) {
  const std::vector<measure::Fact> old_facts = KnownFacts(before);
  std::vector<model::Difference> found;
  for (const measure::Fact& now : KnownFacts(after)) {
    const auto was =
        std::ranges::find_if(old_facts, [&](const measure::Fact& fact) {
          return fact.kind == now.kind && fact.name == now.name;
        });
    if (was != old_facts.end() && was->value != now.value)
      found.push_back({now.kind, std::string(now.name), was->value, now.value});
  }
  const v1::DeviceFacts& first = before.occasion->facts;
  const v1::DeviceFacts& second = after.occasion->facts;
  if (IsEarlierCpuName(first, second) || IsEarlierCpuName(second, first)) {
    std::erase_if(found, [](const model::Difference& difference) {
      return difference.name == "CPU";
    });
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const model::Difference& a, const model::Difference& b) {
                     return a.kind < b.kind;
                   });
  return found;
}

std::optional<stats::Estimate> ReferenceRatio(const model::Observation& before,
                                              const model::Observation& after) {
  if (!before.reference || !after.reference ||
      before.occasion->reference_version != after.occasion->reference_version) {
    return std::nullopt;
  }
  return stats::EstimateUnpairedRatio(*after.reference, *before.reference);
}

bool IsOtherBoard(const model::Observation& a, const model::Observation& b) {
  return std::ranges::any_of(FindDifferences(a, b),
                             [](const model::Difference& one) {
                               return one.kind == model::FactKind::kHardware;
                             });
}

}  // namespace boardbench::gate
