// Walks the message's fields in place: parsing it whole would copy the weights.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "coordinator/inputs/networks/model.h"

namespace boardbench::networks {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

// Field numbers in onnx.proto.
namespace onnx {
enum ModelField { kVersion = 1, kGraph = 7, kOperatorSets };
enum GraphField { kNode = 1, kInitializer = 5, kInput = 11, kOutput };
enum NodeField { kOperator = 4, kAttribute };
enum AttributeField { kAttributeTensor = 5 };
enum TensorField { kDims = 1, kDataType, kTensorName = 8, kExternalData = 13 };
enum EntryField { kKey = 1, kValue };
enum ValueField { kValueName = 1, kValueType };
enum TypeField { kTensorType = 1 };
enum TensorTypeField { kElementType = 1, kShape };
enum ShapeField { kDim = 1 };
enum DimField { kDimValue = 1 };
}  // namespace onnx

CodedInputStream StreamOf(std::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()),
                          static_cast<int>(bytes.size()));
}

struct Field {
  uint64_t number = 0;
  std::string_view bytes;
};

class OnnxReader {
 public:
  absl::StatusOr<Model> Read(std::string_view bytes) && {
    const std::string_view graph = Last(bytes, onnx::kGraph).bytes;
    // They are written after the graph.
    damaged_ |= graph.empty() || (Last(bytes, onnx::kVersion).number >= 3 &&
                                  All(bytes, onnx::kOperatorSets).empty());
    for (const Field& node : All(graph, onnx::kNode)) ReadNode(node.bytes);
    std::set<std::string_view> constants;
    for (const Field& tensor : All(graph, onnx::kInitializer))
      constants.insert(ReadWeights(tensor.bytes));
    for (const Field& input : All(graph, onnx::kInput)) {
      // Old versions list the weights among the inputs.
      if (!constants.contains(Last(input.bytes, onnx::kValueName).bytes))
        model_.inputs.push_back(ReadValue(input.bytes));
    }
    for (const Field& output : All(graph, onnx::kOutput))
      model_.outputs.push_back(ReadValue(output.bytes));
    if (damaged_) {
      return absl::InvalidArgumentError(
          "it is an ONNX model that is truncated or damaged; copy or export it "
          "again");
    }
    model_.precision = model_.quantized ? "int8" : weights_.Precision(model_);
    return std::move(model_);
  }

 private:
  std::vector<Field> All(std::string_view message, int wanted) {
    std::vector<Field> found;
    CodedInputStream stream = StreamOf(message);
    while (!damaged_ &&
           static_cast<size_t>(stream.CurrentPosition()) < message.size()) {
      const uint32_t tag = stream.ReadTag();
      Field field;
      switch (WireFormatLite::GetTagWireType(tag)) {
        case WireFormatLite::WIRETYPE_VARINT:
          damaged_ = tag == 0 || !stream.ReadVarint64(&field.number);
          break;
        case WireFormatLite::WIRETYPE_LENGTH_DELIMITED: {
          int size = 0;
          damaged_ = !stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size);
          if (!damaged_)
            field.bytes = message.substr(stream.CurrentPosition() - size, size);
          break;
        }
        default:
          damaged_ = !WireFormatLite::SkipField(&stream, tag);
      }
      if (WireFormatLite::GetTagFieldNumber(tag) == wanted)
        found.push_back(field);
    }
    return found;
  }

  Field Last(std::string_view message, int wanted) {
    const std::vector<Field> found = All(message, wanted);
    return found.empty() ? Field() : found.back();
  }

  void ReadNode(std::string_view node) {
    ++model_.operators;
    const std::string_view name = Last(node, onnx::kOperator).bytes;
    model_.quantized |= name == "DequantizeLinear" ||
                        name.starts_with("QLinear") ||
                        name == "MatMulInteger" || name == "ConvInteger";
    for (const Field& attribute : All(node, onnx::kAttribute)) {
      for (const Field& tensor : All(attribute.bytes, onnx::kAttributeTensor))
        ReadWeights(tensor.bytes);
    }
  }

  // Returns its name.
  std::string_view ReadWeights(std::string_view tensor) {
    double count = 1;
    for (const Field& dims : All(tensor, onnx::kDims)) {
      if (dims.bytes.empty()) count *= static_cast<double>(dims.number);
      CodedInputStream packed = StreamOf(dims.bytes);
      for (uint64_t size = 0; packed.ReadVarint64(&size);)
        count *= static_cast<double>(size);
    }
    weights_.Add(OnnxType(Last(tensor, onnx::kDataType).number), count);
    for (const Field& entry : All(tensor, onnx::kExternalData)) {
      if (Last(entry.bytes, onnx::kKey).bytes == "location")
        model_.weight_files.emplace(Last(entry.bytes, onnx::kValue).bytes);
    }
    return Last(tensor, onnx::kTensorName).bytes;
  }

  TensorSpec ReadValue(std::string_view value) {
    const std::string_view type =
        Last(Last(value, onnx::kValueType).bytes, onnx::kTensorType).bytes;
    TensorSpec spec{.name = std::string(Last(value, onnx::kValueName).bytes),
                    .type = OnnxType(Last(type, onnx::kElementType).number),
                    .shapeless = All(type, onnx::kShape).empty()};
    for (const Field& dim : All(Last(type, onnx::kShape).bytes, onnx::kDim)) {
      const auto size =
          static_cast<int64_t>(Last(dim.bytes, onnx::kDimValue).number);
      spec.dims.push_back(size > 0 ? size : -1);
    }
    return spec;
  }

  Model model_{{.format = inference::ModelFormat::kOnnx}};
  WeightTally weights_;
  bool damaged_ = false;
};

}  // namespace

absl::StatusOr<Model> ParseOnnxModel(std::string_view bytes) {
  if (bytes.size() >= std::numeric_limits<int>::max()) {
    return absl::InvalidArgumentError(
        "ONNX allows 2 GiB in one file; export it with its weights as external "
        "data");
  }
  return OnnxReader().Read(bytes);
}

}  // namespace boardbench::networks
