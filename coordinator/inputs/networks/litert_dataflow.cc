#include "coordinator/inputs/networks/litert_dataflow.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace boardbench::networks {
namespace {

// From BuiltinOperator in LiteRT's schema.
namespace builtin {
enum Code {
  kConv2d = 3,
  kFullyConnected = 9,
  kStridedSlice = 45,
  kIf = 118,
  kWhile,
  kCallOnce = 129,
  kVarHandle = 142,
  kAssignVariable = 144,
  kStableHloWhile = 200,
  kComposite = 206,
  kCase = 209
};
}  // namespace builtin

class LiteRtLayout {
 public:
  explicit LiteRtLayout(const LiteRtGraph& model) : model_(model) {}

  LiteRtDataflow Run(const Subgraph& start) && {
    flow_.inputs = Fresh(start.inputs);
    flow_.outputs = AddSubgraph(start, flow_.inputs, 0);
    return {std::move(flow_), std::move(subgraphs_), !variables_.empty()};
  }

 private:
  using Operands = std::vector<Value>;

  template <typename Items>
  Operands Fresh(const Items& items) {
    Operands values(items.size());
    for (Value& value : values) value = flow_.NewValue();
    return values;
  }

  // Returns its outputs.
  Operands AddSubgraph(const Subgraph& graph, const Operands& inputs,
                       int depth) {
    if (!flow_.HasRoom(depth)) return {};
    subgraphs_.insert(&graph);
    Operands tensors = Fresh(graph.tensors);
    for (size_t i = 0; i < tensors.size(); ++i) {
      const GraphTensor& tensor = graph.tensors[i];
      if (tensor.data.empty()) continue;
      Constant constant{.dims = tensor.shape};
      constant.ReadNumbers(LiteRtType(static_cast<int>(tensor.type)),
                           tensor.data);
      flow_.SetConstant(tensors[i], std::move(constant));
    }
    for (size_t i = 0; i < std::min(inputs.size(), graph.inputs.size()); ++i)
      tensors[graph.inputs[i]] = inputs[i];
    const auto find = [&](const std::vector<int64_t>& indices) {
      Operands values;
      for (const int64_t index : indices)
        values.push_back(index >= 0 && index < std::ssize(tensors)
                             ? tensors[index]
                             : kNoValue);
      return values;
    };
    for (const GraphOperator& each : graph.operators) {
      AddOperator(
          each,
          {.name = each.custom_name.empty() ? LiteRtOperatorName(each.code)
                                            : each.custom_name,
           .inputs = find(each.inputs),
           .outputs = find(each.outputs)},
          depth);
    }
    Operands outputs = Fresh(graph.outputs);
    flow_.Carry(find(graph.outputs), outputs);
    return outputs;
  }

  Operands Call(int64_t index, const Operands& inputs, int depth) {
    const Subgraph* graph = model_.SubgraphAt(static_cast<size_t>(index));
    return graph == nullptr ? Operands()
                            : AddSubgraph(*graph, inputs, depth + 1);
  }

  void AddOperator(const GraphOperator& each, Step step, int depth) {
    switch (each.code) {
      case builtin::kIf:
        return AddBranches({each.IntOption(0, 0), each.IntOption(1, 0)}, step,
                           depth);
      case builtin::kCase:
        return AddBranches(each.options.Numbers<int32_t, int64_t>(0), step,
                           depth);
      case builtin::kWhile:
      case builtin::kStableHloWhile:
        return AddLoop(each, step, depth);
      case builtin::kCallOnce:
        Call(each.IntOption(0, 0), {}, depth);
        return;
      case builtin::kComposite:
        return flow_.Carry(Call(each.IntOption(1, 0), step.inputs, depth),
                           step.outputs);
      case builtin::kVarHandle:
        return AddHandle(each.options.Text(1), step.outputs);
      case builtin::kAssignVariable:
        step.outputs = {step.Input(0)};
        break;
      case builtin::kStridedSlice:
        // With a mask of axes to drop it is an index, as in `table[i]`.
        if (each.IntOption(4, 0) != 0)
          step.role = {.traits = Role::kCopies, .indices = ~1U};
        break;
      case builtin::kConv2d:
      case builtin::kFullyConnected:
        if (const Constant* weights = flow_.ShapedAs(step.Input(1));
            weights != nullptr && !weights->dims.empty())
          step.rule = {-1, weights->dims.back()};
        break;
      default:
        break;
    }
    flow_.Add(std::move(step));
  }

  void AddBranches(const std::vector<int64_t>& branches, const Step& step,
                   int depth) {
    if (step.inputs.empty()) return;
    const Operands passed(step.inputs.begin() + 1, step.inputs.end());
    for (const int64_t branch : branches)
      flow_.Carry(Call(branch, passed, depth), step.outputs);
    flow_.Add(
        {.name = "IF", .inputs = {step.Input(0)}, .outputs = step.outputs});
  }

  void AddLoop(const GraphOperator& loop, const Step& step, int depth) {
    const Operands state = Fresh(step.inputs);
    flow_.Carry(step.inputs, state);
    flow_.Carry(Call(loop.IntOption(1, 0), state, depth), state);
    flow_.Carry(state, step.outputs);
    flow_.Add({.name = "WHILE",
               .inputs = Call(loop.IntOption(0, 0), state, depth),
               .outputs = step.outputs});
  }

  // What is assigned through one handle is read through all of that name.
  void AddHandle(std::string_view name, const Operands& handle) {
    Operands& variable = variables_[name];
    if (variable.empty()) variable = {flow_.NewValue()};
    flow_.Carry(variable, handle);
    flow_.Carry(handle, variable);
  }

  const LiteRtGraph& model_;
  Dataflow flow_;
  std::set<const Subgraph*> subgraphs_;
  std::map<std::string_view, Operands> variables_;
};

}  // namespace

LiteRtDataflow LiteRtDataflow::Of(const LiteRtGraph& model,
                                  const Subgraph& start) {
  return LiteRtLayout(model).Run(start);
}

}  // namespace boardbench::networks
