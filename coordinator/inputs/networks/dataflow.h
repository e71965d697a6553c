// A model of any format as values and the steps between them, with its
// subgraphs and functions laid out in place.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_DATAFLOW_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_DATAFLOW_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/inputs/networks/element_type.h"
#include "coordinator/inputs/networks/operator_role.h"

namespace boardbench::networks {

using Value = size_t;
// Stands for an operand that is left out.
inline constexpr Value kNoValue = 0;

inline constexpr int kDeepestSubgraph = 64;

struct Constant {
  static constexpr size_t kMostNumbers = 16;

  Dims dims;
  // Empty if there are more than kMostNumbers.
  std::vector<double> numbers;

  // From little-endian elements; `type` may be null.
  void ReadNumbers(const ElementType* type, std::string_view bytes);
};

// What an operator demands of the shape of its first operand.
struct SizeRule {
  // Counted from the end if it is negative.
  int64_t axis = -1;
  // 0 for no demand.
  int64_t size = 0;
};

struct Step {
  // As the format calls the operator.
  std::string_view name;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  Role role = RoleOf(name);
  SizeRule rule;
  // Of a transposition: the operand's axis for each of the result's.
  Dims permutation;

  Value Input(size_t slot) const {
    return slot < inputs.size() ? inputs[slot] : kNoValue;
  }
};

class Dataflow {
 public:
  struct Use {
    size_t step = 0;
    size_t slot = 0;
  };

  Value NewValue();
  void Add(Step step);
  // Each of `to` may hold what the one in its place in `from` does.
  void Carry(std::span<const Value> from, std::span<const Value> to);
  void SetConstant(Value value, Constant constant);

  // Whether to lay out a subgraph so deep. Calls can nest without end, or
  // multiply; `status` then says so.
  bool HasRoom(int depth);
  absl::Status status() const;

  size_t size() const { return values_.size(); }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<Use>& UsesOf(Value value) const {
    return values_[value].uses;
  }
  // Goes back through the steps that have `trait`, by their first operands.
  Value Origin(Value value, Role::Trait trait) const;
  // Null unless `value` is a constant, or has the shape or the numbers of one.
  const Constant* ShapedAs(Value value) const;
  const Constant* CopyOf(Value value) const;

  // In the order of the model's.
  std::vector<Value> inputs;
  std::vector<Value> outputs;

 private:
  struct Links {
    std::vector<Use> uses;
    // The step that makes it, counted from 1.
    size_t maker = 0;
  };

  const Constant* Find(Value value) const;

  std::vector<Links> values_ = std::vector<Links>(1);
  std::vector<Step> steps_;
  std::map<Value, Constant> constants_;
  size_t operands_ = 0;
  bool overflowed_ = false;
};

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_DATAFLOW_H_
