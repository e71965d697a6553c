#include "coordinator/suite/implied_probe.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "coordinator/suite/suite_settings.h"

namespace boardbench::suite {
namespace {

CaseTable ProbeFor(const CaseTable& model) {
  const catalog::WorkloadSpec& workload =
      catalog::WorkloadWith(catalog::WorkloadRole::kBandwidthProbe);
  CaseTable probe{.location = model.location,
                  .name = workload.name,
                  .workload = &workload,
                  .backends = workload.backends,
                  .sweeps = {{.param = workload.FindParam("threads"),
                              .values = {catalog::TextValue("all")}}},
                  .settings = DefaultSettings(workload.role),
                  .implied = true};
  // Seconds beside the model's minutes.
  probe.settings.set_budget_s(std::min(10.0, model.settings.budget_s() / 6));
  for (const catalog::ParamSpec& condition : catalog::ConditionParams()) {
    for (const Sweep& sweep : model.sweeps) {
      if (sweep.param->name != condition.name) continue;
      probe.sweeps.push_back(sweep);
      probe.sweeps.back().param = workload.FindParam(condition.name);
    }
  }
  return probe;
}

}  // namespace

void AddImpliedProbe(std::vector<CaseTable>& tables) {
  std::vector<CaseTable> probes;
  std::set<std::string> selectors;
  for (const CaseTable& table : tables) {
    if (table.workload->role == catalog::WorkloadRole::kBandwidthProbe) return;
    if (table.workload->role != catalog::WorkloadRole::kLanguageModel) continue;
    probes.push_back(ProbeFor(table));
    selectors.insert(table.on);
  }
  // Those that are alike are planned once, if they have the same `on`.
  for (CaseTable& probe : probes) {
    if (!selectors.contains("")) probe.on = absl::StrJoin(selectors, ",");
    tables.push_back(std::move(probe));
  }
}

}  // namespace boardbench::suite
