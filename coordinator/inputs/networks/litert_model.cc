#include <algorithm>
#include <set>

#include "common/base/status_macros.h"
#include "coordinator/inputs/networks/litert_graph.h"
#include "coordinator/inputs/networks/model.h"

namespace boardbench::networks {
namespace {

constexpr size_t kMostEnds = 1000;
constexpr size_t kLongestName = 4096;

TensorSpec SpecOf(const GraphTensor& tensor) {
  TensorSpec spec{.name = std::string(tensor.name.substr(0, kLongestName)),
                  .type = LiteRtType(static_cast<int>(tensor.type)),
                  .dims = tensor.shape};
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

}  // namespace

absl::StatusOr<Model> ParseLiteRtModel(std::string_view bytes) {
  ASSIGN_OR_RETURN(const LiteRtGraph graph, LiteRtGraph::Read(bytes));
  if (graph.inputs.size() + graph.outputs.size() > kMostEnds)
    return absl::InvalidArgumentError(
        "it has more than 1,000 inputs and outputs");
  Model model{{.format = inference::ModelFormat::kLiteRt}};
  model.operators = graph.operators.size();
  std::set<int64_t> unordered;
  for (const GraphOperator& step : graph.operators) {
    model.edgetpu_operators += step.custom_name == "edgetpu-custom-op" ? 1 : 0;
    // Boxes and classes; the scores after them are sorted.
    if (step.custom_name == "TFLite_Detection_PostProcess" &&
        step.outputs.size() > 2)
      unordered.insert(step.outputs.begin(), step.outputs.begin() + 2);
  }
  for (const int64_t index : graph.inputs)
    model.inputs.push_back(SpecOf(graph.tensors[index]));
  for (const int64_t index : graph.outputs)
    model.outputs.emplace_back(SpecOf(graph.tensors[index])).unordered =
        unordered.contains(index);

  WeightTally weights;
  for (const GraphTensor& tensor : graph.tensors) {
    if (!tensor.data.empty())
      weights.Add(LiteRtType(static_cast<int>(tensor.type)),
                  ElementCount(tensor.shape));
  }
  model.precision =
      model.edgetpu_operators > 0 ? "int8" : weights.Precision(model);
  return model;
}

}  // namespace boardbench::networks
