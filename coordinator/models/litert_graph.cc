#include "coordinator/models/litert_graph.h"

#include <flatbuffers/flatbuffers.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

namespace boardbench {
namespace {

using flatbuffers::FieldIndexToOffset;
using flatbuffers::Table;

// Field numbers in LiteRT's schema.
enum ModelField { kOperatorCodes = 1, kSubgraphs = 2, kBuffers = 4 };
enum SubgraphField { kTensors, kGraphInputs, kGraphOutputs, kOperators };
enum TensorField { kShape, kType, kBuffer, kQuantization = 4 };
enum QuantizationField { kScale = 2, kZeroPoint, kQuantizedDimension = 6 };
enum OperatorField { kOpcodeIndex, kInputs, kOutputs, kOptions = 4 };
enum CodeField { kOldCode, kCode = 3 };

template <typename T>
T Scalar(const Table* table, int field, T absent = 0) {
  return table == nullptr
             ? absent
             : table->GetField<T>(FieldIndexToOffset(field), absent);
}

template <typename T>
const T* Pointer(const Table* table, int field) {
  return table == nullptr
             ? nullptr
             : table->GetPointer<const T*>(FieldIndexToOffset(field));
}

// Copied byte by byte, since old converters do not align 64-bit numbers.
template <typename T>
std::vector<T> NumbersIn(const void* bytes, size_t count) {
  std::vector<T> numbers(count);
  if (count > 0) std::memcpy(numbers.data(), bytes, count * sizeof(T));
  return numbers;
}

template <typename T, typename Result = T>
std::vector<Result> Numbers(const Table* table, int field) {
  const auto* stored = Pointer<flatbuffers::Vector<uint8_t>>(table, field);
  if (stored == nullptr) return {};
  const std::vector<T> numbers = NumbersIn<T>(stored->Data(), stored->size());
  return {numbers.begin(), numbers.end()};
}

std::vector<const Table*> Tables(const Table* table, int field) {
  const auto* stored =
      Pointer<flatbuffers::Vector<flatbuffers::Offset<Table>>>(table, field);
  if (stored == nullptr) return {};
  return {stored->begin(), stored->end()};
}

GraphTensor ReadTensor(const Table* table,
                       const std::vector<const Table*>& buffers) {
  const auto* quantization = Pointer<Table>(table, kQuantization);
  GraphTensor tensor{
      .shape = Numbers<int32_t, int64_t>(table, kShape),
      .type = static_cast<GraphTensor::Type>(Scalar<uint8_t>(table, kType)),
      .scales = Numbers<float>(quantization, kScale),
      .zero_points = Numbers<int64_t>(quantization, kZeroPoint),
      .channel_axis = Scalar<int32_t>(quantization, kQuantizedDimension)};
  const Table* buffer = buffers.at(Scalar<uint32_t>(table, kBuffer));
  if (const auto* data = Pointer<flatbuffers::Vector<char>>(buffer, 0))
    tensor.data = {data->data(), data->size()};
  return tensor;
}

template <typename T>
std::vector<float> Stored(std::string_view data) {
  const std::vector<T> numbers =
      NumbersIn<T>(data.data(), data.size() / sizeof(T));
  return {numbers.begin(), numbers.end()};
}

}  // namespace

std::vector<float> GraphTensor::Values() const {
  std::vector<float> values = type == Type::kUint8   ? Stored<uint8_t>(data)
                              : type == Type::kInt8  ? Stored<int8_t>(data)
                              : type == Type::kInt32 ? Stored<int32_t>(data)
                                                     : Stored<float>(data);
  if (scales.empty()) return values;
  // Some converters give a bias the axis of its weights.
  const auto inner =
      shape.begin() + std::min<int64_t>(channel_axis + 1, std::ssize(shape));
  const size_t run =
      std::accumulate(inner, shape.end(), size_t{1}, std::multiplies<>());
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t channel = i / run % scales.size();
    values[i] = (values[i] - static_cast<float>(zero_points.at(channel))) *
                scales[channel];
  }
  return values;
}

float GraphTensor::Lowest() const {
  return scales.at(0) * static_cast<float>((type == Type::kInt8 ? -128 : 0) -
                                           zero_points.at(0));
}

float GraphTensor::Highest() const { return Lowest() + 255 * scales.at(0); }

int GraphOperator::ByteOption(int field) const {
  return Scalar<uint8_t>(options, field);
}

int GraphOperator::IntOption(int field, int absent) const {
  return Scalar<int32_t>(options, field, absent);
}

LiteRtGraph LiteRtGraph::Read(std::string_view model) {
  const auto* root = flatbuffers::GetRoot<Table>(model.data());
  const std::vector<const Table*> codes = Tables(root, kOperatorCodes);
  const std::vector<const Table*> buffers = Tables(root, kBuffers);
  const Table* main = Tables(root, kSubgraphs).at(0);
  LiteRtGraph graph{.inputs = Numbers<int32_t, int64_t>(main, kGraphInputs),
                    .outputs = Numbers<int32_t, int64_t>(main, kGraphOutputs)};
  for (const Table* tensor : Tables(main, kTensors))
    graph.tensors.push_back(ReadTensor(tensor, buffers));
  for (const Table* step : Tables(main, kOperators)) {
    const Table* code = codes.at(Scalar<uint32_t>(step, kOpcodeIndex));
    graph.operators.push_back(
        {.code = std::max<int>(Scalar<uint8_t>(code, kOldCode),
                               Scalar<int32_t>(code, kCode)),
         .inputs = Numbers<int32_t, int64_t>(step, kInputs),
         .output = Numbers<int32_t>(step, kOutputs).at(0),
         .options = Pointer<Table>(step, kOptions)});
  }
  return graph;
}

}  // namespace boardbench
