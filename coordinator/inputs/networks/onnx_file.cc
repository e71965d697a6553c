// Walks the message's fields in place: parsing it whole would copy the weights.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/inputs/networks/onnx_graph.h"

namespace boardbench::networks {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

// Field numbers in onnx.proto.
namespace onnx {
enum ModelField { kVersion = 1, kGraph = 7, kOperatorSets, kFunctions = 25 };
enum GraphField {
  kNode = 1,
  kInitializer = 5,
  kInput = 11,
  kOutput,
  kSparseInitializer = 15
};
enum FunctionField {
  kFunctionName = 1,
  kFunctionInput = 4,
  kFunctionOutput,
  kFunctionNode = 7,
  kFunctionDomain = 10,
  kFunctionDefault
};
enum NodeField {
  kNodeInput = 1,
  kNodeOutput,
  kOperator = 4,
  kAttribute,
  kDomain = 7
};
enum AttributeField {
  kAttributeName = 1,
  kInteger = 3,
  kTensor = 5,
  kSubgraph,
  kFloats,
  kIntegers,
  kTexts,
  kTensorList,
  kSubgraphList,
  kSparseTensor = 22,
  kSparseTensorList
};
enum TensorField {
  kDims = 1,
  kDataType,
  kFloatData = 4,
  kInt32Data,
  kInt64Data = 7,
  kTensorName,
  kRawData,
  kExternalData = 13
};
enum SparseField { kSparseValues = 1, kSparseIndices, kSparseDims };
enum EntryField { kKey = 1, kValue };
enum ValueField { kValueName = 1, kValueType };
enum TypeField { kTensorType = 1 };
enum TensorTypeField { kElementType = 1, kShape };
enum ShapeField { kDim = 1 };
enum DimField { kDimValue = 1, kDimName };
}  // namespace onnx

CodedInputStream StreamOf(std::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()),
                          static_cast<int>(bytes.size()));
}

struct Field {
  int id = 0;
  // Absent unless it is a lone integer.
  std::optional<uint64_t> number;
  std::string_view bytes;

  // Whether they are packed or not.
  template <typename Take>
  void EachInteger(Take take) const {
    if (number) take(static_cast<int64_t>(*number));
    CodedInputStream packed = StreamOf(bytes);
    for (uint64_t each = 0; packed.ReadVarint64(&each);)
      take(static_cast<int64_t>(each));
  }
};

class OnnxReader {
 public:
  absl::StatusOr<OnnxFile> Read(std::string_view bytes) && {
    const std::string_view graph = Last(bytes, onnx::kGraph).bytes;
    // They are written after the graph.
    damaged_ |= graph.empty() || (Last(bytes, onnx::kVersion).number >= 3U &&
                                  Last(bytes, onnx::kOperatorSets).id == 0);
    file_.graph = ReadGraph(graph, 0);
    Each(bytes, [&](const Field& field) {
      if (field.id == onnx::kFunctions) ReadFunction(field.bytes);
    });
    if (damaged_) {
      return absl::InvalidArgumentError(
          "it is an ONNX model that is truncated or damaged; copy or export it "
          "again");
    }
    return std::move(file_);
  }

 private:
  template <typename Take>
  void Each(std::string_view message, Take take) {
    CodedInputStream stream = StreamOf(message);
    while (!damaged_ &&
           static_cast<size_t>(stream.CurrentPosition()) < message.size()) {
      const uint32_t tag = stream.ReadTag();
      Field field{.id = WireFormatLite::GetTagFieldNumber(tag)};
      int size = 0;
      switch (WireFormatLite::GetTagWireType(tag)) {
        case WireFormatLite::WIRETYPE_VARINT:
          damaged_ = tag == 0 || !stream.ReadVarint64(&field.number.emplace());
          break;
        case WireFormatLite::WIRETYPE_LENGTH_DELIMITED:
          damaged_ = !stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size);
          break;
        case WireFormatLite::WIRETYPE_FIXED32:
          size = sizeof(float);
          damaged_ = !stream.Skip(size);
          break;
        default:
          damaged_ = !WireFormatLite::SkipField(&stream, tag);
      }
      if (damaged_) return;
      field.bytes = message.substr(stream.CurrentPosition() - size, size);
      take(field);
    }
  }

  Field Last(std::string_view message, int wanted) {
    Field found;
    Each(message, [&](const Field& field) {
      if (field.id == wanted) found = field;
    });
    return found;
  }

  OnnxGraph ReadGraph(std::string_view message, int depth) {
    OnnxGraph graph;
    damaged_ |= depth > kDeepestSubgraph;
    Each(message, [&](const Field& field) {
      switch (field.id) {
        case onnx::kNode:
          return graph.nodes.push_back(ReadNode(field.bytes, depth));
        case onnx::kInitializer:
          return graph.initializers.push_back(ReadTensor(field.bytes));
        case onnx::kSparseInitializer:
          return graph.initializers.push_back(ReadSparse(field.bytes));
        case onnx::kInput:
          return graph.inputs.push_back(ReadValue(field.bytes));
        case onnx::kOutput:
          return graph.outputs.push_back(ReadValue(field.bytes));
        default:
          return;
      }
    });
    return graph;
  }

  void ReadFunction(std::string_view message) {
    OnnxGraph body;
    Each(message, [&](const Field& field) {
      switch (field.id) {
        case onnx::kFunctionNode:
          return body.nodes.push_back(ReadNode(field.bytes, 0));
        case onnx::kFunctionInput:
          return body.inputs.push_back({.name = std::string(field.bytes)});
        case onnx::kFunctionOutput:
          return body.outputs.push_back({.name = std::string(field.bytes)});
        case onnx::kFunctionDefault:
          // For the files that it names.
          ReadAttribute(field.bytes, 0);
          return;
        default:
          return;
      }
    });
    file_.functions[{Last(message, onnx::kFunctionDomain).bytes,
                     Last(message, onnx::kFunctionName).bytes}] =
        std::move(body);
  }

  OnnxNode ReadNode(std::string_view message, int depth) {
    OnnxNode node;
    Each(message, [&](const Field& field) {
      if (field.id == onnx::kNodeInput) node.inputs.push_back(field.bytes);
      if (field.id == onnx::kNodeOutput) node.outputs.push_back(field.bytes);
      if (field.id == onnx::kOperator) node.name = field.bytes;
      if (field.id == onnx::kDomain) node.domain = field.bytes;
      if (field.id == onnx::kAttribute)
        node.attributes.push_back(ReadAttribute(field.bytes, depth));
    });
    return node;
  }

  OnnxAttribute ReadAttribute(std::string_view message, int depth) {
    OnnxAttribute attribute;
    Each(message, [&](const Field& field) {
      switch (field.id) {
        case onnx::kAttributeName:
          attribute.name = field.bytes;
          return;
        case onnx::kInteger:
        case onnx::kIntegers:
          return field.EachInteger(
              [&](int64_t number) { attribute.AddInteger(number); });
        case onnx::kTexts:
          return attribute.AddText(field.bytes);
        case onnx::kFloats:
          attribute.count +=
              static_cast<int64_t>(field.bytes.size() / sizeof(float));
          return;
        case onnx::kTensor:
        case onnx::kTensorList:
          return attribute.tensors.push_back(ReadTensor(field.bytes));
        case onnx::kSparseTensor:
        case onnx::kSparseTensorList:
          return attribute.tensors.push_back(ReadSparse(field.bytes));
        case onnx::kSubgraph:
        case onnx::kSubgraphList:
          return attribute.graphs.push_back(ReadGraph(field.bytes, depth + 1));
        default:
          return;
      }
    });
    return attribute;
  }

  OnnxTensor ReadTensor(std::string_view message) {
    OnnxTensor tensor{
        .name = Last(message, onnx::kTensorName).bytes,
        .type = OnnxType(Last(message, onnx::kDataType).number.value_or(0))};
    Constant& constant = tensor.constant;
    Each(message, [&](const Field& field) {
      if (field.id == onnx::kDims)
        field.EachInteger([&](int64_t size) { constant.dims.push_back(size); });
      if (field.id == onnx::kExternalData &&
          Last(field.bytes, onnx::kKey).bytes == "location")
        file_.weight_files.emplace(Last(field.bytes, onnx::kValue).bytes);
    });
    if (ElementCount(constant.dims) > Constant::kMostNumbers) return tensor;
    Each(message, [&](const Field& field) {
      if (field.id == onnx::kRawData || field.id == onnx::kFloatData)
        constant.ReadNumbers(tensor.type, field.bytes);
      if (field.id == onnx::kInt32Data || field.id == onnx::kInt64Data) {
        field.EachInteger([&](int64_t number) {
          constant.numbers.push_back(static_cast<double>(number));
        });
      }
    });
    if (constant.numbers.size() > Constant::kMostNumbers)
      constant.numbers.clear();
    return tensor;
  }

  OnnxTensor ReadSparse(std::string_view message) {
    ReadTensor(Last(message, onnx::kSparseIndices).bytes);
    OnnxTensor tensor = ReadTensor(Last(message, onnx::kSparseValues).bytes);
    tensor.constant = {};
    Each(message, [&](const Field& field) {
      if (field.id != onnx::kSparseDims) return;
      field.EachInteger(
          [&](int64_t size) { tensor.constant.dims.push_back(size); });
    });
    return tensor;
  }

  TensorSpec ReadValue(std::string_view value) {
    const std::string_view type =
        Last(Last(value, onnx::kValueType).bytes, onnx::kTensorType).bytes;
    const uint64_t element = Last(type, onnx::kElementType).number.value_or(0);
    const Field shape = Last(type, onnx::kShape);
    TensorSpec spec{.name = std::string(Last(value, onnx::kValueName).bytes),
                    .type = OnnxType(element),
                    .text = element == kOnnxText,
                    .shapeless = shape.id == 0};
    Each(shape.bytes, [&](const Field& dim) {
      if (dim.id != onnx::kDim) return;
      spec.AddSize(static_cast<int64_t>(
                       Last(dim.bytes, onnx::kDimValue).number.value_or(0)),
                   Last(dim.bytes, onnx::kDimName).bytes);
    });
    return spec;
  }

  OnnxFile file_;
  bool damaged_ = false;
};

}  // namespace

absl::StatusOr<OnnxFile> ReadOnnxFile(std::string_view bytes) {
  if (bytes.size() >= std::numeric_limits<int>::max()) {
    return absl::InvalidArgumentError(
        "ONNX allows 2 GiB in one file; export it with its weights as external "
        "data");
  }
  return OnnxReader().Read(bytes);
}

}  // namespace boardbench::networks
