// The tensors and operators of a LiteRT model whose digest has been checked.
#ifndef BOARDBENCH_COORDINATOR_MODELS_LITERT_GRAPH_H_
#define BOARDBENCH_COORDINATOR_MODELS_LITERT_GRAPH_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace flatbuffers {
class Table;
}  // namespace flatbuffers

namespace boardbench {

struct GraphTensor {
  enum class Type { kFloat32 = 0, kInt32 = 2, kUint8 = 3, kInt8 = 9 };

  std::vector<int64_t> shape;
  Type type = Type::kFloat32;
  // Empty unless it is a constant.
  std::string_view data;
  // One of each, or one for each index of `channel_axis`.
  std::vector<float> scales;
  std::vector<int64_t> zero_points;
  int channel_axis = 0;

  // The constant's real numbers.
  std::vector<float> Values() const;

  // What its least and greatest byte stand for.
  float Lowest() const;
  float Highest() const;
};

struct GraphOperator {
  int code = 0;
  // Indices of tensors; -1 for an input that is left out.
  std::vector<int64_t> inputs;
  int64_t output = 0;
  const flatbuffers::Table* options = nullptr;

  // By the field's number in the schema's table of options.
  int ByteOption(int field) const;
  int IntOption(int field, int absent) const;
};

// Points into the model's bytes, which are trusted.
struct LiteRtGraph {
  static LiteRtGraph Read(std::string_view model);

  std::vector<GraphTensor> tensors;
  std::vector<GraphOperator> operators;
  std::vector<int64_t> inputs;
  std::vector<int64_t> outputs;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_MODELS_LITERT_GRAPH_H_
