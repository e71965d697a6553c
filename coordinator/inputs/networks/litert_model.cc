#include <algorithm>
#include <set>
#include <tuple>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/networks/graph_facts.h"
#include "coordinator/inputs/networks/litert_dataflow.h"
#include "coordinator/inputs/networks/litert_graph.h"
#include "coordinator/inputs/networks/model.h"

namespace boardbench::networks {
namespace {

constexpr size_t kMostEnds = 1000;
constexpr size_t kLongestName = 4096;

TensorSpec SpecOf(const Subgraph& graph, int64_t index) {
  const GraphTensor& tensor = graph.tensors[index];
  TensorSpec spec{.name = std::string(tensor.name.substr(0, kLongestName)),
                  .index = index,
                  .type = LiteRtType(static_cast<int>(tensor.type)),
                  .text = tensor.type == GraphTensor::Type::kString,
                  .dims = tensor.shape,
                  .size_names = std::vector<std::string>(tensor.shape.size())};
  // The converter writes 1 for a size that it does not know.
  for (size_t i = 0; i < std::min(tensor.signature.size(), spec.dims.size());
       ++i) {
    if (tensor.signature[i] < 0 && spec.dims[i] <= 1) spec.dims[i] = -1;
  }
  if (tensor.scales.size() == 1 && spec.type != nullptr &&
      !spec.type->is_float()) {
    spec.scale = tensor.scales.front();
    spec.zero_point =
        tensor.zero_points.empty() ? 0 : tensor.zero_points.front();
  }
  return spec;
}

// See Model::signature. A model without any has its first subgraph.
Signature ChooseSignature(const LiteRtGraph& file, std::string_view wanted) {
  if (file.signatures.empty()) return {};
  return std::ranges::max(file.signatures, {}, [&](const Signature& each) {
    const Subgraph& graph = *file.SubgraphAt(each.subgraph);
    // One that resets or saves the state has nothing to time or check.
    const bool has_ends = !graph.inputs.empty() && !graph.outputs.empty();
    return std::tuple(each.name == wanted, each.name == kDefaultSignature,
                      has_ends, graph.operators.size());
  });
}

void AddEnds(const Subgraph& graph, const Signature& signature, Model& model) {
  std::set<int64_t> unordered;
  for (const GraphOperator& step : graph.operators) {
    if (step.custom_name != "TFLite_Detection_PostProcess" ||
        step.outputs.size() <= 2)
      continue;
    // Boxes and classes; the scores after them are sorted.
    unordered.insert(step.outputs.begin(), step.outputs.begin() + 2);
    const int64_t scores = step.inputs.size() > 1 ? step.inputs[1] : -1;
    if (scores >= 0 && scores < std::ssize(graph.tensors) &&
        !graph.tensors[scores].shape.empty())
      model.scored_classes = graph.tensors[scores].shape.back();
  }
  for (const int64_t index : graph.inputs) {
    TensorSpec& input = model.inputs.emplace_back(SpecOf(graph, index));
    const auto alias = signature.input_names.find(index);
    if (alias != signature.input_names.end())
      input.alias = alias->second.substr(0, kLongestName);
  }
  for (const int64_t index : graph.outputs)
    model.outputs.emplace_back(SpecOf(graph, index)).unordered =
        unordered.contains(index);
}

void TallySubgraph(const Subgraph& graph, bool is_first, WeightTally& weights,
                   Model& model) {
  for (const GraphOperator& step : graph.operators) {
    model.edgetpu_operators += step.custom_name == "edgetpu-custom-op" ? 1 : 0;
    if (!step.custom_name.empty())
      model.custom_operators.insert(
          Printable(step.custom_name.substr(0, kLongestName)));
  }
  for (const GraphTensor& tensor : graph.tensors) {
    // LiteRT can reset those of the first subgraph alone.
    model.keeps_state |= tensor.variable && !is_first;
    if (!tensor.data.empty())
      weights.Add(LiteRtType(static_cast<int>(tensor.type)),
                  ElementCount(tensor.shape));
  }
}

}  // namespace

absl::StatusOr<Model> ParseLiteRtModel(std::string_view bytes,
                                       std::string_view signature) {
  ASSIGN_OR_RETURN(const LiteRtGraph file, LiteRtGraph::Read(bytes));
  const Signature chosen = ChooseSignature(file, signature);
  const Subgraph& graph = *file.SubgraphAt(chosen.subgraph);
  if (graph.inputs.size() + graph.outputs.size() > kMostEnds)
    return absl::InvalidArgumentError(
        "it has more than 1,000 inputs and outputs");
  Model model{{.format = inference::kLiteRt}};
  for (const Signature& each : file.signatures)
    model.signatures.push_back(Printable(each.name));
  model.signature = Printable(chosen.name);
  model.subgraph = chosen.subgraph;
  AddEnds(graph, chosen, model);

  const LiteRtDataflow reached = LiteRtDataflow::Of(file, graph);
  model.keeps_state = reached.has_resource_variables;
  WeightTally weights;
  for (const Subgraph* each : reached.subgraphs)
    TallySubgraph(*each, each == &file, weights, model);
  model.operators = std::max(graph.operators.size(), model.edgetpu_operators);
  model.precision =
      model.edgetpu_operators > 0 ? "int8" : weights.Precision(model);
  RETURN_IF_ERROR(FindFacts(reached.flow, model));
  return model;
}

}  // namespace boardbench::networks
