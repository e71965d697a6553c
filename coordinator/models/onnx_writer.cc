#include "coordinator/models/onnx_writer.h"

#include <google/protobuf/unknown_field_set.h>

#include "absl/strings/str_cat.h"

namespace boardbench::models {
namespace {

// Numbers from onnx.proto.
enum ModelField { kIrVersion = 1, kProducer = 2, kGraph = 7, kOpset = 8 };
enum GraphField {
  kNode = 1,
  kGraphName = 2,
  kInitializer = 5,
  kInput = 11,
  kOutput = 12
};
enum NodeField {
  kNodeInput = 1,
  kNodeOutput,
  kNodeName,
  kOperator,
  kAttribute
};
enum AttributeField { kAttributeName = 1, kInt = 3, kInts = 8, kKind = 20 };
enum AttributeKind { kIntKind = 2, kIntsKind = 7 };
enum TensorField { kDimensions = 1, kType = 2, kTensorName = 8, kRawData = 9 };
enum ElementType { kFloat = 1, kInt64 = 7 };

// Encoded fields, which are joined to make a message.
std::string Field(int number, const std::string& bytes) {
  google::protobuf::UnknownFieldSet field;
  field.AddLengthDelimited(number, bytes);
  std::string encoded;
  field.SerializeToString(&encoded);
  return encoded;
}

std::string Numbers(int number, const OnnxWriter::Ints& values) {
  google::protobuf::UnknownFieldSet field;
  for (const int64_t value : values) field.AddVarint(number, value);
  std::string encoded;
  field.SerializeToString(&encoded);
  return encoded;
}

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()),
          values.size() * sizeof(T)};
}

// {name: 1, type: 2 {tensor_type: 1 {elem_type: 1, shape: 2 {dim: 1 {value:
// 1}}}}}
std::string ValueInfo(const std::string& name, const OnnxWriter::Ints& shape) {
  std::string dimensions;
  for (const int64_t size : shape) dimensions += Field(1, Numbers(1, {size}));
  return Field(1, name) +
         Field(2, Field(1, Numbers(1, {kFloat}) + Field(2, dimensions)));
}

}  // namespace

std::string OnnxWriter::Input(const std::string& name, const Ints& shape) {
  graph_ += Field(kInput, ValueInfo(name, shape));
  return name;
}

std::string OnnxWriter::Constant(const std::vector<float>& values,
                                 const Ints& shape) {
  return Initializer(kFloat, shape, BytesOf(values));
}

std::string OnnxWriter::Constant(const Ints& values) {
  return Initializer(kInt64, {std::ssize(values)}, BytesOf(values));
}

std::string OnnxWriter::Node(const std::string& type,
                             const std::vector<std::string>& inputs,
                             const Attributes& attributes) {
  std::string name = NewName(type);
  std::string node;
  for (const std::string& input : inputs) node += Field(kNodeInput, input);
  node += Field(kNodeOutput, name) + Field(kNodeName, name) +
          Field(kOperator, type);
  for (const auto& [key, value] : attributes) {
    const auto* list = std::get_if<Ints>(&value);
    node +=
        Field(kAttribute,
              Field(kAttributeName, key) +
                  (list == nullptr
                       ? Numbers(kInt, {std::get<int64_t>(value)}) +
                             Numbers(kKind, {kIntKind})
                       : Numbers(kInts, *list) + Numbers(kKind, {kIntsKind})));
  }
  graph_ += Field(kNode, node);
  return name;
}

void OnnxWriter::Output(const std::string& value, const Ints& shape) {
  graph_ += Field(kOutput, ValueInfo(value, shape));
}

std::string OnnxWriter::Signature() {
  constexpr int64_t kIrVersionOfOpset = 6;
  return Numbers(kIrVersion, {kIrVersionOfOpset}) +
         Field(kProducer, "boardbench");
}

std::string OnnxWriter::Model() const {
  constexpr int64_t kOpsetVersion = 11;
  return Signature() + Field(kGraph, Field(kGraphName, "twin") + graph_) +
         Field(kOpset, Numbers(2, {kOpsetVersion}));
}

std::string OnnxWriter::Initializer(int type, const Ints& shape,
                                    const std::string& bytes) {
  std::string name = NewName("constant");
  graph_ += Field(kInitializer,
                  Numbers(kDimensions, shape) + Numbers(kType, {type}) +
                      Field(kTensorName, name) + Field(kRawData, bytes));
  return name;
}

std::string OnnxWriter::NewName(const std::string& kind) {
  return absl::StrCat(kind, "_", ++values_);
}

}  // namespace boardbench::models
