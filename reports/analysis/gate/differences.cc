#include "reports/analysis/gate/differences.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "reports/analysis/measure/facts.h"

namespace boardbench {
namespace {

std::vector<Fact> KnownFacts(const Observation& seen) {
  constexpr size_t kDigestShown = 8;
  std::vector<Fact> facts = FactsOf(seen.occasion->facts);
  if (seen.workload_version != 0) {
    facts.push_back({FactKind::kWorkload, "workload version",
                     absl::StrCat(seen.workload_version)});
  }
  facts.push_back(
      {FactKind::kInputs, "inputs", seen.input_digest.substr(0, kDigestShown)});
  std::erase_if(facts, [](const Fact& fact) {
    return !fact.between_runs || fact.value.empty();
  });
  return facts;
}

}  // namespace

std::vector<Difference> FindDifferences(const Observation& before,
                                        const Observation& after) {
  const std::vector<Fact> old_facts = KnownFacts(before);
  std::vector<Difference> found;
  for (const Fact& now : KnownFacts(after)) {
    const auto was = std::ranges::find_if(old_facts, [&](const Fact& fact) {
      return fact.kind == now.kind && fact.name == now.name;
    });
    if (was != old_facts.end() && was->value != now.value)
      found.push_back({now.kind, std::string(now.name), was->value, now.value});
  }
  std::stable_sort(
      found.begin(), found.end(),
      [](const Difference& a, const Difference& b) { return a.kind < b.kind; });
  return found;
}

std::optional<Estimate> ReferenceRatio(const Observation& before,
                                       const Observation& after) {
  if (!before.reference || !after.reference ||
      before.occasion->reference_version != after.occasion->reference_version) {
    return std::nullopt;
  }
  return EstimateUnpairedRatio(*after.reference, *before.reference);
}

}  // namespace boardbench
