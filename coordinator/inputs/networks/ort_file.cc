// ONNX Runtime's own encoding of an ONNX model, a FlatBuffer.
#include <map>
#include <string>
#include <utility>

#include "coordinator/inputs/networks/flat_table.h"
#include "coordinator/inputs/networks/onnx_graph.h"

namespace boardbench::networks {
namespace {

// Field numbers in ort.fbs.
namespace ort {
enum SessionField { kModel = 1 };
enum ModelField { kGraph = 7 };
enum GraphField { kInitializers, kValues, kNodes, kInputs = 5, kOutputs };
enum NodeField {
  kDomain = 2,
  kOperator = 5,
  kNodeInputs = 8,
  kNodeOutputs,
  kAttributes
};
enum AttributeField {
  kAttributeName,
  kAttributeType = 2,
  kInteger = 4,
  kTensor = 6,
  kSubgraph,
  kFloats,
  kIntegers,
  kTexts
};
enum AttributeType { kIsInteger = 2, kIsTensor = 4, kIsGraph };
enum TensorField { kTensorName, kDims = 2, kDataType, kRawData };
enum ValueField { kValueName, kValueType = 2 };
enum TypeField { kTypeKind = 1, kTypeValue };
enum TypeKind { kTensorKind = 1 };
enum TensorTypeField { kElementType, kShape };
enum ShapeField { kSizes };
enum DimensionField { kDimensionValue };
enum SizeField { kSizeValue = 1, kSizeName };
}  // namespace ort

OnnxTensor ReadOrtTensor(const FlatTable& table) {
  OnnxTensor tensor{.name = table.Text(ort::kTensorName),
                    .type = OnnxType(table.Scalar<uint32_t>(ort::kDataType)),
                    .constant = {.dims = table.Numbers<int64_t>(ort::kDims)}};
  tensor.constant.ReadNumbers(tensor.type, table.Bytes(ort::kRawData));
  return tensor;
}

TensorSpec ReadOrtValue(std::string_view name, const FlatTable& value) {
  TensorSpec spec{.name = std::string(name), .shapeless = true};
  const FlatTable type = value.Child(ort::kValueType);
  if (type.Scalar<uint8_t>(ort::kTypeKind) != ort::kTensorKind) return spec;
  const FlatTable tensor = type.Child(ort::kTypeValue);
  const auto element = tensor.Scalar<uint32_t>(ort::kElementType);
  spec.type = OnnxType(element);
  spec.text = element == kOnnxText;
  const FlatTable shape = tensor.Child(ort::kShape);
  spec.shapeless = !shape.present();
  for (const FlatTable& dimension : shape.Children(ort::kSizes)) {
    const FlatTable size = dimension.Child(ort::kDimensionValue);
    spec.AddSize(size.Scalar<int64_t>(ort::kSizeValue),
                 size.Text(ort::kSizeName));
  }
  return spec;
}

OnnxGraph ReadOrtGraph(const FlatTable& table, int depth, FlatFile& file);

OnnxAttribute ReadOrtAttribute(const FlatTable& table, int depth,
                               FlatFile& file) {
  OnnxAttribute attribute{
      .name = table.Text(ort::kAttributeName),
      .count = static_cast<int64_t>(
          table.Bytes(ort::kFloats, sizeof(float)).size() / sizeof(float))};
  for (const int64_t number : table.Numbers<int64_t>(ort::kIntegers))
    attribute.AddInteger(number);
  if (attribute.WantsClass()) {
    for (const std::string_view text : table.Texts(ort::kTexts))
      attribute.AddText(text);
  }
  const auto type = table.Scalar<int32_t>(ort::kAttributeType);
  if (type == ort::kIsInteger)
    attribute.AddInteger(table.Scalar<int64_t>(ort::kInteger));
  if (type == ort::kIsTensor)
    attribute.tensors.push_back(ReadOrtTensor(table.Child(ort::kTensor)));
  if (type == ort::kIsGraph)
    attribute.graphs.push_back(
        ReadOrtGraph(table.Child(ort::kSubgraph), depth + 1, file));
  return attribute;
}

OnnxGraph ReadOrtGraph(const FlatTable& table, int depth, FlatFile& file) {
  OnnxGraph graph;
  file.damaged |= depth > kDeepestSubgraph || !table.present();
  for (const FlatTable& tensor : table.Children(ort::kInitializers))
    graph.initializers.push_back(ReadOrtTensor(tensor));
  for (const FlatTable& step : table.Children(ort::kNodes)) {
    OnnxNode node{.domain = step.Text(ort::kDomain),
                  .name = step.Text(ort::kOperator),
                  .inputs = step.Texts(ort::kNodeInputs),
                  .outputs = step.Texts(ort::kNodeOutputs)};
    for (const FlatTable& attribute : step.Children(ort::kAttributes))
      node.attributes.push_back(ReadOrtAttribute(attribute, depth, file));
    graph.nodes.push_back(std::move(node));
  }
  std::map<std::string_view, FlatTable> values;
  for (const FlatTable& value : table.Children(ort::kValues))
    values[value.Text(ort::kValueName)] = value;
  for (const std::string_view name : table.Texts(ort::kInputs))
    graph.inputs.push_back(ReadOrtValue(name, values[name]));
  for (const std::string_view name : table.Texts(ort::kOutputs))
    graph.outputs.push_back(ReadOrtValue(name, values[name]));
  return graph;
}

}  // namespace

absl::StatusOr<OnnxFile> ReadOrtFile(std::string_view bytes) {
  FlatFile file{.bytes = bytes};
  OnnxFile read{.graph = ReadOrtGraph(
                    FlatTable::Root(file).Child(ort::kModel).Child(ort::kGraph),
                    0, file)};
  if (!file.damaged) return read;
  return absl::InvalidArgumentError(
      "it is an ORT model that is truncated or damaged; copy or convert it "
      "again");
}

}  // namespace boardbench::networks
