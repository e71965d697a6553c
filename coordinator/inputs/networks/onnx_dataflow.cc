#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "coordinator/inputs/networks/onnx_graph.h"

namespace boardbench::networks {
namespace {

using Values = std::vector<Value>;

// Empty if the node lacks it.
const OnnxAttribute& AttributeOf(const OnnxNode& node, std::string_view name) {
  static const auto* const absent = new OnnxAttribute();
  const auto found =
      std::ranges::find(node.attributes, name, &OnnxAttribute::name);
  return found == node.attributes.end() ? *absent : *found;
}

std::span<const Value> From(const Values& values, size_t first) {
  return std::span(values).subspan(std::min(first, values.size()));
}

// How many features a model of scikit-learn's kind was fitted to, or 0.
int64_t FeatureCount(const OnnxNode& node) {
  constexpr int64_t kMostFeatures = INT32_MAX;
  const auto count = [&](std::string_view name) {
    return AttributeOf(node, name).count;
  };
  if (count("nodes_featureids") > 0)
    return std::min(AttributeOf(node, "nodes_featureids").highest,
                    kMostFeatures) +
           1;
  if (node.name.starts_with("Linear"))
    return count("coefficients") / std::max<int64_t>(count("intercepts"), 1);
  return node.name == "Scaler" && count("scale") > 1 ? count("scale") : 0;
}

SizeRule OnnxSizeRule(const OnnxNode& node, const Constant* weights) {
  if (node.domain == "ai.onnx.ml") return {-1, FeatureCount(node)};
  if (weights == nullptr || weights->dims.size() < 2) return {};
  const Dims& dims = weights->dims;
  const auto number = [&](std::string_view name) {
    return std::min<int64_t>(AttributeOf(node, name).highest, INT32_MAX);
  };
  if (node.name == "Conv" || node.name == "ConvInteger" ||
      node.name == "FusedConv") {
    return {1, std::clamp<int64_t>(dims[1], 0, INT32_MAX) *
                   std::max<int64_t>(number("group"), 1)};
  }
  if (node.name == "Gemm" || node.name == "FusedGemm")
    return {number("transA") > 0 ? 0 : 1, dims[number("transB") > 0 ? 1 : 0]};
  if (node.name == "MatMul" || node.name == "MatMulInteger")
    return {-1, dims[dims.size() - 2]};
  if (node.name == "LSTM" || node.name == "GRU" || node.name == "RNN")
    return {-1, dims.back()};
  return {};
}

class OnnxLayout {
 public:
  explicit OnnxLayout(const OnnxFile& file) : file_(file) {}

  Dataflow Run() && {
    flow_.inputs = NewValues(file_.graph.inputs.size());
    Scope scope;
    flow_.outputs = AddGraph(file_.graph, flow_.inputs, scope);
    return std::move(flow_);
  }

 private:
  struct Scope {
    // A subgraph sees the values around it; a function does not.
    const Scope* outer = nullptr;
    int depth = 0;
    std::map<std::string_view, Value> values;

    Value Find(std::string_view name) const {
      if (name.empty()) return kNoValue;
      const auto found = values.find(name);
      if (found != values.end()) return found->second;
      return outer == nullptr ? kNoValue : outer->Find(name);
    }
    Values FindAll(const std::vector<std::string_view>& names) const {
      Values found;
      for (const std::string_view name : names) found.push_back(Find(name));
      return found;
    }
  };

  Values NewValues(size_t count) {
    Values values(count);
    for (Value& value : values) value = flow_.NewValue();
    return values;
  }

  // Returns its outputs.
  Values AddGraph(const OnnxGraph& graph, const Values& inputs, Scope& scope) {
    if (!flow_.HasRoom(scope.depth)) return {};
    for (size_t i = 0; i < std::min(inputs.size(), graph.inputs.size()); ++i)
      scope.values[graph.inputs[i].name] = inputs[i];
    for (const OnnxTensor& tensor : graph.initializers)
      flow_.SetConstant(scope.values[tensor.name] = flow_.NewValue(),
                        tensor.constant);
    // An ORT model's nodes come in any order.
    for (const OnnxNode& node : graph.nodes) {
      for (const std::string_view name : node.outputs)
        scope.values[name] = flow_.NewValue();
    }
    for (const OnnxNode& node : graph.nodes) AddNode(node, scope);
    Values outputs = NewValues(graph.outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i)
      AddCopy(scope.Find(graph.outputs[i].name), outputs[i]);
    return outputs;
  }

  void AddCopy(Value from, Value to) {
    flow_.Add({.name = "Identity", .inputs = {from}, .outputs = {to}});
  }

  void AddNode(const OnnxNode& node, const Scope& scope) {
    Step step{.name = node.name,
              .inputs = scope.FindAll(node.inputs),
              .outputs = scope.FindAll(node.outputs)};
    const auto function = file_.functions.find({node.domain, node.name});
    if (function != file_.functions.end()) {
      Scope own{.depth = scope.depth + 1};
      const Values results = AddGraph(function->second, step.inputs, own);
      for (size_t i = 0; i < std::min(results.size(), step.outputs.size()); ++i)
        AddCopy(results[i], step.outputs[i]);
      return;
    }
    if (node.name == "Constant") return AddConstant(node, step.outputs);
    for (const OnnxAttribute& attribute : node.attributes) {
      for (const OnnxGraph& graph : attribute.graphs)
        AddSubgraph(graph, scope, step);
    }
    if (node.name == "Loop") step.inputs.resize(2);
    if (node.name == "Dropout" && DropsAtRandom(step))
      step.role.traits |= Role::kRandom;
    if (node.name == "Transpose")
      step.permutation = AttributeOf(node, "perm").integers;
    step.rule = OnnxSizeRule(node, flow_.ShapedAs(step.Input(1)));
    AddChoice(step);
    flow_.Add(std::move(step));
  }

  void AddConstant(const OnnxNode& node, const Values& outputs) {
    if (outputs.empty() || node.attributes.empty()) return;
    const OnnxAttribute& given = node.attributes.front();
    const Constant listed{
        .dims = {given.count},
        .numbers = {given.integers.begin(), given.integers.end()}};
    flow_.SetConstant(outputs.front(), given.tensors.empty()
                                           ? listed
                                           : given.tensors.front().constant);
  }

  void AddSubgraph(const OnnxGraph& graph, const Scope& outer,
                   const Step& owner) {
    const Values inputs = NewValues(graph.inputs.size());
    Scope scope{.outer = &outer, .depth = outer.depth + 1};
    const Values outputs = AddGraph(graph, inputs, scope);
    if (owner.name == "If") return flow_.Carry(outputs, owner.outputs);
    if (owner.name != "Loop") {
      flow_.Add({.inputs = owner.inputs, .outputs = inputs});
      flow_.Add({.inputs = outputs, .outputs = owner.outputs});
      return;
    }
    // The body takes a count, a condition and the state, and gives the next
    // condition, the next state and what is collected.
    flow_.Carry(From(owner.inputs, 1), From(inputs, 1));
    flow_.Carry(outputs, From(inputs, 1));
    flow_.Carry(From(outputs, 1), owner.outputs);
    flow_.Carry(From(owner.inputs, 2), owner.outputs);
    if (!outputs.empty())
      flow_.Add({.name = owner.name,
                 .inputs = {outputs.front()},
                 .outputs = owner.outputs});
  }

  bool DropsAtRandom(const Step& dropout) const {
    const auto is_zero = [&](size_t slot) {
      const Constant* constant = flow_.CopyOf(dropout.Input(slot));
      return constant != nullptr && constant->numbers.front() == 0;
    };
    constexpr size_t kRatio = 1;
    constexpr size_t kTraining = 2;
    return dropout.Input(kTraining) != kNoValue && !is_zero(kTraining) &&
           !is_zero(kRatio);
  }

  // Some operators have an argmax for one of their results.
  void AddChoice(const Step& step) {
    const size_t slot = step.name == "MaxPool" ? 1 : 0;
    if ((slot == 0 && !step.name.ends_with("Classifier")) ||
        step.outputs.size() < 2)
      return;
    flow_.Add({.name = "ArgMax",
               .inputs = {step.outputs[1 - slot]},
               .outputs = {step.outputs[slot]}});
  }

  const OnnxFile& file_;
  Dataflow flow_;
};

}  // namespace

Dataflow OnnxDataflow(const OnnxFile& file) { return OnnxLayout(file).Run(); }

}  // namespace boardbench::networks
