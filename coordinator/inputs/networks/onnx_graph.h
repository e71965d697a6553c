// An ONNX model's graphs without their weights, from either of its encodings.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_ONNX_GRAPH_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_ONNX_GRAPH_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/networks/dataflow.h"
#include "coordinator/inputs/networks/model.h"

namespace boardbench::networks {

// TensorProto.STRING.
inline constexpr uint64_t kOnnxText = 8;

struct OnnxGraph;

struct OnnxTensor {
  std::string_view name;
  const ElementType* type = nullptr;
  Constant constant;
};

struct OnnxAttribute {
  static constexpr size_t kMostClasses = 100'000;

  std::string_view name;
  // The first few integers. A forest has millions.
  Dims integers;
  int64_t highest = 0;
  // Of its integers and real numbers.
  int64_t count = 0;
  std::vector<OnnxTensor> tensors;
  std::vector<OnnxGraph> graphs;
  // Of a classifier: its classes' names or numbers, or one more than the most.
  std::vector<std::string> classes;

  bool WantsClass() const {
    return name.starts_with("classlabels_") && classes.size() <= kMostClasses;
  }
  void AddText(std::string_view text) {
    if (WantsClass()) classes.emplace_back(text);
  }
  void AddInteger(int64_t number) {
    if (WantsClass()) classes.push_back(std::to_string(number));
    if (integers.size() < Constant::kMostNumbers) integers.push_back(number);
    highest = std::max(highest, number);
    ++count;
  }
};

struct OnnxNode {
  std::string_view domain;
  std::string_view name;
  // An empty name is an operand that is left out.
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::vector<OnnxAttribute> attributes;
};

struct OnnxGraph {
  std::vector<OnnxNode> nodes;
  std::vector<OnnxTensor> initializers;
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
};

// Points into the model's bytes.
struct OnnxFile {
  OnnxGraph graph;
  // By domain and name.
  std::map<std::pair<std::string_view, std::string_view>, OnnxGraph> functions;
  std::set<std::string> weight_files;
};

// Any bytes are safe. An error is a clause about "it".
absl::StatusOr<OnnxFile> ReadOnnxFile(std::string_view bytes);
absl::StatusOr<OnnxFile> ReadOrtFile(std::string_view bytes);

Dataflow OnnxDataflow(const OnnxFile& file);

// Fills in `classes`, where an output is a classifier's own choice.
void FindClassLists(const OnnxGraph& graph, std::vector<TensorSpec>& outputs);

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_ONNX_GRAPH_H_
