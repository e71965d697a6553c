#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "coordinator/inputs/networks/graph_facts.h"
#include "coordinator/inputs/networks/model.h"

namespace boardbench::networks {
namespace {

TensorSpec OutlinedTensor(const inference::Outline::Tensor& tensor) {
  TensorSpec spec{.name = tensor.name,
                  .type = NumPyType(tensor.kind, tensor.bytes),
                  .text = tensor.kind == 'U',
                  .shapeless = !tensor.dims};
  for (const int64_t size : tensor.dims.value_or(Dims()))
    spec.AddSize(size, "");
  return spec;
}

}  // namespace

absl::StatusOr<Model> OutlinedModel(const inference::Outline& outline,
                                    std::string format) {
  Model model{{.format = std::move(format), .quantized = outline.quantized}};
  model.operators = outline.steps.size();
  model.keeps_state = outline.keeps_state;
  model.weights_ending = outline.weights_ending;
  for (const size_t place : outline.inputs)
    model.inputs.push_back(OutlinedTensor(outline.tensors[place]));
  for (const size_t place : outline.outputs)
    model.outputs.push_back(OutlinedTensor(outline.tensors[place]));

  Dataflow flow;
  std::vector<Value> values(outline.tensors.size());
  for (Value& value : values) value = flow.NewValue();
  const auto values_at = [&](std::vector<size_t> places) {
    for (size_t& place : places) place = values[place];
    return places;
  };
  WeightTally weights;
  for (const size_t place : outline.constants) {
    const TensorSpec constant = OutlinedTensor(outline.tensors[place]);
    weights.Add(constant.type, ElementCount(constant.dims));
    flow.SetConstant(values[place], {.dims = constant.dims});
  }
  model.precision = model.quantized ? "int8" : weights.Precision(model);
  flow.inputs = values_at(outline.inputs);
  flow.outputs = values_at(outline.outputs);
  for (const inference::Outline::Step& step : outline.steps) {
    flow.Add({.name = step.name,
              .inputs = values_at(step.inputs),
              .outputs = values_at(step.outputs)});
  }
  RETURN_IF_ERROR(FindFacts(flow, model));
  for (TensorSpec& output : model.outputs) {
    if (!model.quantized || output.type == nullptr || output.type->bytes > 1 ||
        output.type->kind == 'b' || !output.selected_by.empty())
      continue;
    output.scale = 1;
    model.lacks_scales = true;
  }
  return model;
}

}  // namespace boardbench::networks
