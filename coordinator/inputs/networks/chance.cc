// Finds the outputs that two sound runtimes need not agree on.
#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "coordinator/inputs/networks/graph_facts.h"

namespace boardbench::networks {
namespace {

using ValueSet = std::vector<bool>;

ValueSet Downstream(const Dataflow& flow, std::vector<Value> pending,
                    bool through_shapes = false) {
  ValueSet reached(flow.size());
  std::vector<bool> taken(flow.steps().size());
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (reached[value]) continue;
    reached[value] = true;
    for (const Dataflow::Use& use : flow.UsesOf(value)) {
      const Step& step = flow.steps()[use.step];
      if (taken[use.step] ||
          (step.role.Has(Role::kMeasures) && !through_shapes))
        continue;
      taken[use.step] = true;
      pending.insert(pending.end(), step.outputs.begin(), step.outputs.end());
    }
  }
  return reached;
}

bool ReadsAny(const Step& step, const ValueSet& values) {
  return std::ranges::any_of(step.inputs,
                             [&](Value input) { return values[input]; });
}

// The values that depend on the input and are rounded. A choice among others,
// such as token ids or a constant's elements, always comes out the same.
ValueSet Rounded(const Dataflow& flow, const Model& model) {
  const ValueSet varying = Downstream(flow, flow.inputs);
  std::vector<Value> sources;
  for (size_t i = 0; i < flow.inputs.size(); ++i) {
    if (model.inputs[i].is_real()) sources.push_back(flow.inputs[i]);
  }
  for (const Step& step : flow.steps()) {
    if ((step.role.Has(Role::kComputes) || step.role.indices != 0) &&
        ReadsAny(step, varying))
      sources.insert(sources.end(), step.outputs.begin(), step.outputs.end());
  }
  return Downstream(flow, std::move(sources));
}

// The results of the steps that `counts` takes, by operator.
template <typename Counts>
std::map<std::string_view, std::vector<Value>> ResultsOf(const Dataflow& flow,
                                                         Counts counts) {
  std::map<std::string_view, std::vector<Value>> results;
  for (const Step& step : flow.steps()) {
    if (!counts(step)) continue;
    std::vector<Value>& values = results[step.name];
    values.insert(values.end(), step.outputs.begin(), step.outputs.end());
  }
  return results;
}

}  // namespace

void FindChance(const Dataflow& flow, Model& model) {
  for (const auto& [name, values] : ResultsOf(flow, [](const Step& step) {
         return step.role.Has(Role::kRandom);
       })) {
    const ValueSet reached = Downstream(flow, values);
    if (std::ranges::any_of(flow.outputs,
                            [&](Value output) { return reached[output]; }))
      model.random_operators.emplace_back(name);
  }
  const ValueSet rounded = Rounded(flow, model);
  for (const auto& [name, values] : ResultsOf(flow, [&](const Step& step) {
         return step.role.Has(Role::kSelects) &&
                (ReadsAny(step, rounded) || step.name.ends_with("Search"));
       })) {
    const ValueSet reached =
        Downstream(flow, values, RoleOf(name).Has(Role::kFilters));
    for (size_t i = 0; i < flow.outputs.size(); ++i) {
      std::string& selected_by = model.outputs[i].selected_by;
      if (reached[flow.outputs[i]] && selected_by.empty()) selected_by = name;
    }
  }
}

}  // namespace boardbench::networks
