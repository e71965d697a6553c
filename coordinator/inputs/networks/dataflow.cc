#include "coordinator/inputs/networks/dataflow.h"

#include <algorithm>
#include <utility>

namespace boardbench::networks {

void Constant::ReadNumbers(const ElementType* type, std::string_view bytes) {
  if (type == nullptr || bytes.size() > kMostNumbers * type->bytes) return;
  for (size_t at = 0; at + type->bytes <= bytes.size(); at += type->bytes)
    numbers.push_back(type->Read(&bytes[at]));
}

Value Dataflow::NewValue() {
  values_.emplace_back();
  return values_.size() - 1;
}

void Dataflow::Add(Step step) {
  std::erase(step.outputs, kNoValue);
  for (size_t slot = 0; slot < step.inputs.size(); ++slot) {
    if (step.inputs[slot] != kNoValue)
      values_[step.inputs[slot]].uses.push_back({steps_.size(), slot});
  }
  for (const Value output : step.outputs)
    values_[output].maker = steps_.size() + 1;
  operands_ += 1 + step.inputs.size() + step.outputs.size();
  steps_.push_back(std::move(step));
}

void Dataflow::Carry(std::span<const Value> from, std::span<const Value> to) {
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i)
    Add({.inputs = {from[i]}, .outputs = {to[i]}});
}

void Dataflow::SetConstant(Value value, Constant constant) {
  if (value == kNoValue) return;
  operands_ += constant.dims.size();
  constants_[value] = std::move(constant);
}

bool Dataflow::HasRoom(int depth) {
  // About half a million operators.
  constexpr size_t kMostParts = 3'000'000;
  overflowed_ |= depth > kDeepestSubgraph ||
                 (depth > 0 && ++operands_ + values_.size() > kMostParts);
  return !overflowed_;
}

absl::Status Dataflow::status() const {
  if (!overflowed_) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "its subgraphs call one another over 64 deep, or add up to over half a "
      "million operators; export it again without recursion");
}

Value Dataflow::Origin(Value value, Role::Trait trait) const {
  // A damaged graph may have a cycle.
  constexpr int kLongestChain = 32;
  for (int i = 0; i < kLongestChain && values_[value].maker > 0; ++i) {
    const Step& step = steps_[values_[value].maker - 1];
    if (!step.role.Has(trait)) break;
    value = step.Input(0);
  }
  return value;
}

const Constant* Dataflow::Find(Value value) const {
  const auto found = constants_.find(value);
  return found == constants_.end() ? nullptr : &found->second;
}

const Constant* Dataflow::ShapedAs(Value value) const {
  return Find(Origin(value, Role::kKeepsShape));
}

const Constant* Dataflow::CopyOf(Value value) const {
  const Constant* found = Find(Origin(value, Role::kCopies));
  return found == nullptr || found->numbers.empty() ? nullptr : found;
}

}  // namespace boardbench::networks
