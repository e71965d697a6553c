// What planning needs to know of a model, read from its file.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_MODEL_H_
#define BOARDBENCH_COORDINATOR_INPUTS_NETWORKS_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/networks/element_type.h"
#include "workloads/inference/outline.h"
#include "workloads/inference/runtime.h"

namespace boardbench::networks {

inline constexpr size_t kMostDims = 16;

// One size of one of a model's inputs.
struct Axis {
  size_t input = 0;
  size_t axis = 0;
};

// What the graph implies for a dynamic size: a number, or another's.
struct SizeTie {
  size_t axis = 0;
  int64_t size = 0;
  std::optional<Axis> same_as;
};

// How an input's values decide the amount of work.
struct Steering {
  // The operator that they reach, such as "Loop".
  std::string step;
  // Values that the graph is ready for, where it may fail on others.
  std::vector<double> expected;
  // What it is the end of a slice of.
  std::optional<Axis> ends_at;
};

struct TensorSpec {
  std::string name;
  // An input's name in the signature, if there is one.
  std::string alias;
  // Among the tensors of a LiteRT subgraph.
  int64_t index = 0;
  // Null if it does not hold plain numbers.
  const ElementType* type = nullptr;
  bool text = false;
  Dims dims;
  // For each of `dims`; empty unless it is dynamic and has a name.
  std::vector<std::string> size_names;
  // Not even the number of sizes is known.
  bool shapeless = false;
  // A stored q means (q - zero_point) * scale. 0 unless it is quantised.
  double scale = 0;
  int64_t zero_point = 0;
  // Near ties reorder its rows, as with a detector's boxes.
  bool unordered = false;
  // Of an output: an operator before it that chooses among near ties.
  std::string selected_by;
  // Of an output that names a class itself: those that it chooses among.
  std::vector<std::string> classes;
  // Of an input.
  std::optional<Steering> steering;
  std::vector<SizeTie> ties;
  // It indexes a table of one row, as RoBERTa's token types do.
  bool takes_only_zero = false;

  // A size under 1 is dynamic.
  void AddSize(int64_t size, std::string_view size_name);
  bool is_real() const {
    return type != nullptr && (type->is_float() || scale > 0);
  }
  // The shortest name that users may call it by, and whether they may so.
  std::string PlainName() const;
  bool IsCalled(std::string_view given) const;
};

// As one of its signatures has it.
struct Model : inference::ModelTraits {
  std::vector<TensorSpec> inputs;
  std::vector<TensorSpec> outputs;
  size_t operators = 0;
  // Files beside it that hold its weights: by name, or by the ending that takes
  // the place of its own.
  std::set<std::string> weight_files;
  std::string weights_ending;
  // Those that draw random numbers which reach an output.
  std::vector<std::string> random_operators;

  // It has state that no input sets.
  bool keeps_state = false;
  // An output is quantised, but its `scale` is not known and so taken for 1.
  bool lacks_scales = false;

  // The rest are LiteRT's.
  std::set<std::string> custom_operators;
  // What a detector's post-processing chooses among, perhaps with a background;
  // 0 if unknown.
  int64_t scored_classes = 0;
  std::vector<std::string> signatures;
  // The one asked for, if the model has it; else "serving_default"; else the
  // one with the most operators.
  std::string signature;
  size_t subgraph = 0;
};

inline constexpr char kDefaultSignature[] = "serving_default";

// Tells the formats by content. It touches none of the weights, so memory does
// not grow with the model. `name` is for messages.
absl::StatusOr<Model> ReadModel(const os::Path& path, const std::string& name,
                                std::string_view signature = "");
absl::StatusOr<Model> ParseModel(std::string_view bytes,
                                 const std::string& name,
                                 std::string_view signature = "");

// The formats' own readers. An error is a clause about "it".
absl::StatusOr<Model> ParseLiteRtModel(std::string_view bytes,
                                       std::string_view signature);
absl::StatusOr<Model> ParseOnnxModel(std::string_view bytes, bool ort);
absl::StatusOr<Model> OutlinedModel(const inference::Outline& outline,
                                    std::string format);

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
