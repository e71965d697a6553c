// What planning needs to know of a model, read from its file.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_MODEL_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/networks/element_type.h"
#include "workloads/inference/runtime.h"

namespace boardbench::networks {

struct TensorSpec {
  std::string name;
  // Null if it does not hold plain numbers.
  const ElementType* type = nullptr;
  Dims dims;
  // Not even the number of sizes is known.
  bool shapeless = false;
  // A stored q means (q - zero_point) * scale. 0 unless it is quantised.
  double scale = 0;
  int64_t zero_point = 0;
  // Near ties reorder its rows, as with a detector's boxes.
  bool unordered = false;
};

struct Model : inference::ModelTraits {
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
  size_t operators = 0;
  // Files beside an ONNX model that hold its weights.
  std::set<std::string> weight_files;
};

// Tells the formats by content. It touches none of the weights, so memory does
// not grow with the model. `name` is for messages.
absl::StatusOr<Model> ReadModel(const os::Path& path, const std::string& name);
absl::StatusOr<Model> ParseModel(std::string_view bytes,
                                 const std::string& name);

// The formats' own readers. An error is a clause about "it".
absl::StatusOr<Model> ParseLiteRtModel(std::string_view bytes);
absl::StatusOr<Model> ParseOnnxModel(std::string_view bytes);

// Counts a model's weights by their precision.
class WeightTally {
 public:
  void Add(const ElementType* type, double count);
  // A model without weights has the precision of its first input.
  std::string Precision(const Model& model) const;

 private:
  std::map<std::string, double> counts_;
};

}  // namespace boardbench::networks

#endif  // BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_MODEL_H_
