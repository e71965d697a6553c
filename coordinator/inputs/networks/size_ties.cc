// Finds the dynamic sizes that a model's first operators leave no choice about.
#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "coordinator/inputs/networks/graph_facts.h"

namespace boardbench::networks {
namespace {

// An axis of a value. Broadcasting aligns the last axes, so `back` counts from
// there, starting at 1.
struct Place {
  Value value = kNoValue;
  int64_t rank = 0;
  int64_t back = 0;
};

// By what else is broadcast along with the axis.
std::optional<SizeTie> TieByOperands(const Dataflow& flow, const Model& model,
                                     const Step& step, const Place& place) {
  for (const Value other : step.inputs) {
    if (other == place.value) continue;
    if (const Constant* constant = flow.ShapedAs(other)) {
      const int64_t axis = std::ssize(constant->dims) - place.back;
      if (axis >= 0 && constant->dims[axis] > 1)
        return SizeTie{.size = constant->dims[axis]};
    }
    const auto input =
        std::ranges::find(flow.inputs, flow.Origin(other, Role::kKeepsShape));
    if (input == flow.inputs.end()) continue;
    const size_t index = input - flow.inputs.begin();
    const Dims& dims = model.inputs[index].dims;
    const int64_t axis = std::ssize(dims) - place.back;
    if (axis >= 0 && dims[axis] != 1)
      return SizeTie{.same_as = Axis{index, static_cast<size_t>(axis)}};
  }
  return std::nullopt;
}

// Where the axis is in the step's result, if that is known.
std::optional<Place> After(const Step& step, size_t slot, Place place) {
  if (step.outputs.empty()) return std::nullopt;
  place.value = step.outputs.front();
  if (step.role.Has(Role::kBroadcasts) ||
      (slot == 0 && step.role.Has(Role::kKeepsShape)))
    return place;
  const auto moved =
      std::ranges::find(step.permutation, place.rank - place.back);
  if (std::ssize(step.permutation) != place.rank ||
      moved == step.permutation.end())
    return std::nullopt;
  place.back = step.permutation.end() - moved;
  return place;
}

void TieAxis(const Dataflow& flow, size_t index, size_t axis, Model& model) {
  constexpr int kMostSteps = 200;
  TensorSpec& input = model.inputs[index];
  const int64_t rank = std::ssize(input.dims);
  std::deque<Place> pending = {
      {flow.inputs[index], rank, rank - static_cast<int64_t>(axis)}};
  for (int steps = 0; !pending.empty(); pending.pop_front()) {
    const Place place = pending.front();
    for (const Dataflow::Use& use : flow.UsesOf(place.value)) {
      if (++steps > kMostSteps) return;
      const Step& step = flow.steps()[use.step];
      std::optional<SizeTie> tie;
      if (use.slot == 0 && step.rule.size > 0 &&
          (step.rule.axis == -place.back ||
           step.rule.axis == rank - place.back))
        tie = {.size = step.rule.size};
      if (step.role.Has(Role::kBroadcasts))
        tie = TieByOperands(flow, model, step, place);
      if (tie) {
        tie->axis = axis;
        input.ties.push_back(*tie);
      }
      if (const auto next = After(step, use.slot, place))
        pending.push_back(*next);
    }
  }
}

}  // namespace

void FindSizeTies(const Dataflow& flow, Model& model) {
  for (size_t index = 0; index < model.inputs.size(); ++index) {
    const Dims& dims = model.inputs[index].dims;
    for (size_t axis = 0; axis < std::min(dims.size(), kMostDims); ++axis) {
      if (dims[axis] <= 0) TieAxis(flow, index, axis, model);
    }
  }
}

}  // namespace boardbench::networks
