// Finds the inputs whose values decide how much work a model does.
#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "coordinator/inputs/networks/graph_facts.h"

namespace boardbench::networks {
namespace {

// Such as a speed or a scale, beside the data.
bool IsRealSetting(const TensorSpec& input, const Model& model) {
  constexpr int64_t kMostNumbers = 4;
  const auto is_small = [](const TensorSpec& each) {
    return !each.shapeless &&
           (each.dims.empty() || (each.dims.size() == 1 && each.dims[0] > 0 &&
                                  each.dims[0] <= kMostNumbers));
  };
  return is_small(input) && !std::ranges::all_of(model.inputs, is_small);
}

bool MaySteer(const TensorSpec& input, const Model& model) {
  if (input.type == nullptr) return false;
  if (input.is_real()) return IsRealSetting(input, model);
  const bool holds_pixels = input.type->is_byte() && input.dims.size() >= 3;
  return !holds_pixels;
}

class SteeringSearch {
 public:
  SteeringSearch(const Dataflow& flow, Model& model, size_t place)
      : flow_(flow), model_(model), input_(model.inputs[place]) {
    pending_.push_back({flow.inputs[place], true});
  }

  void Run() && {
    for (; !pending_.empty(); pending_.pop_front()) {
      const auto [value, unchanged] = pending_.front();
      for (const Dataflow::Use& use : flow_.UsesOf(value))
        Follow(flow_.steps()[use.step], use.slot, unchanged);
    }
    if (!found_.step.empty() && !are_token_ids_)
      input_.steering = std::move(found_);
  }

 private:
  struct Reached {
    Value value = kNoValue;
    // It still has the input's own numbers.
    bool unchanged = false;
  };

  void Follow(const Step& step, size_t slot, bool unchanged) {
    const Role& role = step.role;
    if (unchanged) TakeHints(step, slot);
    if (role.Steers(slot) && found_.step.empty() &&
        !(input_.is_real() && role.Has(Role::kFilters)))
      found_.step = step.name;
    if (role.LooksUp(slot)) {
      const Constant* table = flow_.ShapedAs(step.Input(slot == 0 ? 1 : 0));
      if (unchanged && table != nullptr && input_.dims.size() >= 2) {
        are_token_ids_ = true;
        input_.takes_only_zero |=
            table->dims.size() == 2 && table->dims[0] == 1;
      }
      // A short table may hold lengths or counts.
      if (flow_.CopyOf(step.Input(0)) == nullptr) return;
    }
    if (role.Has(Role::kMeasures) || role.Has(Role::kComputes)) return;
    for (const Value output : step.outputs) {
      if (seen_.insert(output).second)
        pending_.push_back(
            {output, unchanged && slot == 0 && role.Has(Role::kCopies)});
    }
  }

  void TakeHints(const Step& step, size_t slot) {
    const double count = ElementCount(input_.dims);
    if (step.role.Has(Role::kTestsEquality) && Squeezed(input_.dims).empty()) {
      const Constant* other = flow_.CopyOf(step.Input(slot == 0 ? 1 : 0));
      if (other != nullptr && found_.expected.empty() && other->numbers[0] > 0)
        found_.expected = {other->numbers[0]};
    } else if (step.role.Has(Role::kReshapes) && slot == 1 && count >= 1 &&
               count <= Constant::kMostNumbers) {
      // This fits any number of elements.
      found_.expected.assign(static_cast<size_t>(count), 1);
      found_.expected.back() = -1;
    } else if (step.role.Has(Role::kSlices) && slot == 2 && !found_.ends_at) {
      found_.ends_at = SlicedAxis(step);
    }
  }

  std::optional<Axis> SlicedAxis(const Step& step) const {
    const auto sliced = std::ranges::find(
        flow_.inputs, flow_.Origin(step.Input(0), Role::kKeepsShape));
    if (sliced == flow_.inputs.end()) return std::nullopt;
    const size_t place = sliced - flow_.inputs.begin();
    const auto rank = static_cast<double>(model_.inputs[place].dims.size());
    // Only ONNX has an operand for the axes.
    const Constant* axes =
        step.name == "Slice" ? flow_.CopyOf(step.Input(3)) : nullptr;
    const double axis = axes == nullptr ? 0 : axes->numbers[0];
    if (!(axis >= -rank && axis < rank)) return std::nullopt;
    return Axis{place, static_cast<size_t>(axis < 0 ? axis + rank : axis)};
  }

  const Dataflow& flow_;
  const Model& model_;
  TensorSpec& input_;
  std::deque<Reached> pending_;
  std::set<Value> seen_;
  Steering found_;
  bool are_token_ids_ = false;
};

}  // namespace

void FindSteering(const Dataflow& flow, Model& model) {
  for (size_t i = 0; i < model.inputs.size(); ++i) {
    if (MaySteer(model.inputs[i], model)) SteeringSearch(flow, model, i).Run();
  }
}

}  // namespace boardbench::networks
