#include <set>
#include <utility>

#include "common/base/status_macros.h"
#include "coordinator/inputs/networks/graph_facts.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/networks/onnx_graph.h"

namespace boardbench::networks {
namespace {

void TallyGraph(const OnnxGraph& graph, WeightTally& weights, Model& model) {
  const auto tally = [&](const std::vector<OnnxTensor>& tensors) {
    for (const OnnxTensor& tensor : tensors)
      weights.Add(tensor.type, ElementCount(tensor.constant.dims));
  };
  tally(graph.initializers);
  for (const OnnxNode& node : graph.nodes) {
    model.quantized |=
        node.name == "DequantizeLinear" || node.name.starts_with("QLinear") ||
        node.name == "MatMulInteger" || node.name == "ConvInteger";
    for (const OnnxAttribute& attribute : node.attributes) {
      tally(attribute.tensors);
      for (const OnnxGraph& inner : attribute.graphs)
        TallyGraph(inner, weights, model);
    }
  }
}

// Old versions list the weights among the inputs.
void DropWeightsFromInputs(OnnxGraph& graph) {
  std::set<std::string_view> weights;
  for (const OnnxTensor& tensor : graph.initializers)
    weights.insert(tensor.name);
  std::erase_if(graph.inputs, [&](const TensorSpec& input) {
    return weights.contains(input.name);
  });
}

}  // namespace

absl::StatusOr<Model> ParseOnnxModel(std::string_view bytes, bool ort) {
  ASSIGN_OR_RETURN(OnnxFile file,
                   ort ? ReadOrtFile(bytes) : ReadOnnxFile(bytes));
  DropWeightsFromInputs(file.graph);
  Model model{{.format = inference::kOnnx, .ort = ort}};
  model.inputs = file.graph.inputs;
  model.outputs = file.graph.outputs;
  FindClassLists(file.graph, model.outputs);
  model.operators = file.graph.nodes.size();
  model.weight_files = std::move(file.weight_files);

  WeightTally weights;
  TallyGraph(file.graph, weights, model);
  for (const auto& [name, function] : file.functions)
    TallyGraph(function, weights, model);
  model.precision = model.quantized ? "int8" : weights.Precision(model);
  RETURN_IF_ERROR(FindFacts(OnnxDataflow(file), model));
  return model;
}

}  // namespace boardbench::networks
