// The tensors and operators of a LiteRT model's graphs.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_LITERT_GRAPH_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_LITERT_GRAPH_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/networks/flat_table.h"

namespace boardbench::networks {

struct GraphTensor {
  // It may hold the schema's other numbers too.
  enum class Type : uint8_t {
    kFloat32 = 0,
    kInt32 = 2,
    kUint8 = 3,
    kString = 5,
    kInt8 = 9
  };

  std::string_view name;
  std::vector<int64_t> shape;
  // With -1 for the sizes that may change; empty if none may.
  std::vector<int64_t> signature;
  Type type = Type::kFloat32;
  // Empty unless it is a constant.
  std::string_view data;
  // One of each, or one for each index of `channel_axis`.
  std::vector<float> scales;
  std::vector<int64_t> zero_points;
  int channel_axis = 0;
  // It keeps its values from one inference to the next.
  bool variable = false;

  // The rest are only for a model that is known to be sound.
  // The constant's real numbers.
  std::vector<float> Values() const;
  // What its least and greatest byte stand for.
  float Lowest() const;
  float Highest() const;
};

struct GraphOperator {
  int code = 0;
  // Empty for a built-in operator.
  std::string_view custom_name;
  // Indices of tensors; -1 for an input that is left out.
  std::vector<int64_t> inputs;
  std::vector<int64_t> outputs;
  FlatTable options;

  // By the field's number in the schema's table of options.
  int ByteOption(int field) const { return options.Scalar<uint8_t>(field); }
  int IntOption(int field, int absent) const {
    return options.Scalar<int32_t>(field, absent);
  }
};

struct Subgraph {
  std::vector<GraphTensor> tensors;
  std::vector<GraphOperator> operators;
  std::vector<int64_t> inputs;
  std::vector<int64_t> outputs;
};

// A subgraph that users call by name.
struct Signature {
  std::string_view name;
  size_t subgraph = 0;
  // What it calls its inputs, by the tensor's index.
  std::map<int64_t, std::string_view> input_names;
};

// The first subgraph, and the rest of the model. Points into the model's bytes.
struct LiteRtGraph : Subgraph {
  // Any bytes are safe. Each subgraph's `inputs` and `outputs`, and each
  // signature's `subgraph`, are then valid indices.
  static absl::StatusOr<LiteRtGraph> Read(std::string_view model);

  // Null if there is none.
  const Subgraph* SubgraphAt(size_t index) const;

  std::unique_ptr<FlatFile> file;
  std::vector<Subgraph> later_subgraphs;
  std::vector<Signature> signatures;
};

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_LITERT_GRAPH_H_
