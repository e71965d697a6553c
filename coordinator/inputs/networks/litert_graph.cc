#include "coordinator/inputs/networks/litert_graph.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "coordinator/inputs/networks/element_type.h"

namespace boardbench::networks {
namespace {

// Field numbers in LiteRT's schema.
enum ModelField {
  kOperatorCodes = 1,
  kSubgraphs,
  kDescription,
  kBuffers,
  kSignatures = 7
};
enum SignatureField { kSignatureInputs, kSignatureKey = 2, kSubgraphIndex = 4 };
enum TensorMapField { kMappedName, kMappedTensor };
enum SubgraphField { kTensors, kGraphInputs, kGraphOutputs, kOperators };
enum TensorField {
  kShape,
  kType,
  kBuffer,
  kName,
  kQuantization,
  kIsVariable,
  kSignature = 7
};
enum QuantizationField { kScale = 2, kZeroPoint, kQuantizedDimension = 6 };
enum OperatorField {
  kOpcodeIndex,
  kInputs,
  kOutputs,
  kOptions = 4,
  kCustomOptions,
  kLaterOptions = 12
};
enum CodeField { kOldCode, kCustomName, kCode = 3 };
enum BufferField { kData, kDataOffset, kDataSize };

std::string_view ReadBuffer(const FlatTable& buffer, FlatFile& file) {
  const auto offset = buffer.Scalar<uint64_t>(kDataOffset);
  const auto size = buffer.Scalar<uint64_t>(kDataSize);
  if (offset <= 1) return buffer.Bytes(kData);
  file.damaged |=
      offset > file.bytes.size() || size > file.bytes.size() - offset;
  return file.damaged ? std::string_view() : file.bytes.substr(offset, size);
}

template <typename T>
T ItemAt(const std::vector<T>& items, size_t index, FlatFile& file) {
  file.damaged |= index >= items.size();
  return index < items.size() ? items[index] : T();
}

GraphTensor ReadTensor(const FlatTable& table,
                       const std::vector<std::string_view>& buffers,
                       FlatFile& file) {
  const FlatTable quantization = table.Child(kQuantization);
  return {.name = table.Bytes(kName),
          .shape = table.Numbers<int32_t, int64_t>(kShape),
          .signature = table.Numbers<int32_t, int64_t>(kSignature),
          .type = static_cast<GraphTensor::Type>(table.Scalar<uint8_t>(kType)),
          .data = ItemAt(buffers, table.Scalar<uint32_t>(kBuffer), file),
          .scales = quantization.Numbers<float>(kScale),
          .zero_points = quantization.Numbers<int64_t>(kZeroPoint),
          .channel_axis = quantization.Scalar<int32_t>(kQuantizedDimension),
          .variable = table.Scalar<uint8_t>(kIsVariable) != 0};
}

GraphOperator ReadOperator(const FlatTable& table,
                           const std::vector<FlatTable>& codes,
                           FlatFile& file) {
  const FlatTable code =
      ItemAt(codes, table.Scalar<uint32_t>(kOpcodeIndex), file);
  // An Edge TPU's program is here, and is most of its file.
  table.Bytes(kCustomOptions);
  const FlatTable options = table.Child(kOptions);
  return {.code = std::max<int>(code.Scalar<uint8_t>(kOldCode),
                                code.Scalar<int32_t>(kCode)),
          .custom_name = code.Bytes(kCustomName),
          .inputs = table.Numbers<int32_t, int64_t>(kInputs),
          .outputs = table.Numbers<int32_t, int64_t>(kOutputs),
          .options = options.present() ? options : table.Child(kLaterOptions)};
}

Subgraph ReadSubgraph(const FlatTable& table,
                      const std::vector<std::string_view>& buffers,
                      const std::vector<FlatTable>& codes, FlatFile& file) {
  Subgraph graph{.inputs = table.Numbers<int32_t, int64_t>(kGraphInputs),
                 .outputs = table.Numbers<int32_t, int64_t>(kGraphOutputs)};
  for (const FlatTable& tensor : table.Children(kTensors))
    graph.tensors.push_back(ReadTensor(tensor, buffers, file));
  for (const FlatTable& step : table.Children(kOperators))
    graph.operators.push_back(ReadOperator(step, codes, file));
  for (const auto* ends : {&graph.inputs, &graph.outputs}) {
    for (const int64_t index : *ends)
      file.damaged |= index < 0 || index >= std::ssize(graph.tensors);
  }
  return graph;
}

Signature ReadSignature(const FlatTable& table) {
  Signature signature{.name = table.Text(kSignatureKey),
                      .subgraph = table.Scalar<uint32_t>(kSubgraphIndex)};
  for (const FlatTable& input : table.Children(kSignatureInputs))
    signature.input_names[input.Scalar<uint32_t>(kMappedTensor)] =
        input.Text(kMappedName);
  return signature;
}

}  // namespace

std::vector<float> GraphTensor::Values() const {
  const ElementType& stored = *LiteRtType(static_cast<int>(type));
  std::vector<float> values(data.size() / stored.bytes);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(stored.Read(&data[i * stored.bytes]));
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

const Subgraph* LiteRtGraph::SubgraphAt(size_t index) const {
  if (index == 0) return this;
  return index <= later_subgraphs.size() ? &later_subgraphs[index - 1]
                                         : nullptr;
}

absl::StatusOr<LiteRtGraph> LiteRtGraph::Read(std::string_view model) {
  LiteRtGraph graph;
  graph.file = std::make_unique<FlatFile>(FlatFile{.bytes = model});
  FlatFile& bytes = *graph.file;
  const FlatTable root = FlatTable::Root(bytes);
  root.Bytes(kDescription);
  const std::vector<FlatTable> codes = root.Children(kOperatorCodes);
  std::vector<std::string_view> buffers;
  for (const FlatTable& buffer : root.Children(kBuffers))
    buffers.push_back(ReadBuffer(buffer, bytes));
  if (buffers.empty()) buffers.emplace_back();

  const std::vector<FlatTable> subgraphs = root.Children(kSubgraphs);
  static_cast<Subgraph&>(graph) =
      ReadSubgraph(ItemAt(subgraphs, 0, bytes), buffers, codes, bytes);
  for (size_t i = 1; i < subgraphs.size(); ++i)
    graph.later_subgraphs.push_back(
        ReadSubgraph(subgraphs[i], buffers, codes, bytes));
  for (const FlatTable& table : root.Children(kSignatures)) {
    graph.signatures.push_back(ReadSignature(table));
    bytes.damaged |= graph.signatures.back().subgraph >= subgraphs.size();
  }
  if (bytes.damaged) {
    return absl::InvalidArgumentError(
        "it is a LiteRT model that is truncated or damaged; copy or convert it "
        "again");
  }
  return graph;
}

}  // namespace boardbench::networks
