// How a runtime brings a format of its own: runtimes/NAME/reader.cc, which only
// the coordinator carries, outlines its models for planning.
#ifndef BOARDBENCH_WORKLOADS_INFERENCE_OUTLINE_H_
#define BOARDBENCH_WORKLOADS_INFERENCE_OUTLINE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace boardbench::inference {

// A graph without its weights. All but `tensors` hold places among those.
struct Outline {
  struct Tensor {
    std::string name;
    // NumPy's letter and size: 'f' and 4 for float32. 'U' for text.
    char kind = 0;
    size_t bytes = 0;
    // A dynamic size is -1. Absent if not even their number is known.
    std::optional<std::vector<int64_t>> dims;
  };
  struct Step {
    // As ONNX calls the operator, where it has the like.
    std::string name;
    std::vector<size_t> inputs;
    std::vector<size_t> outputs;
  };

  std::vector<Tensor> tensors;
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;
  std::vector<size_t> constants;
  std::vector<Step> steps;
  // It has its own ranges for int8.
  bool quantized = false;
  bool keeps_state = false;
  // If set, the weights are in the file that has this in place of its ending.
  std::string weights_ending;
};

struct FormatReader {
  std::string format;
  // As in "an ONNX" model.
  std::string title;
  bool (*recognises)(std::string_view bytes) = nullptr;
  // Any bytes must be safe. An error is a clause about "it".
  absl::StatusOr<Outline> (*outline)(std::string_view bytes) = nullptr;
};

// Call from a namespace-scope initializer in the runtime's reader.cc.
bool RegisterReader(FormatReader reader);

const std::vector<FormatReader>& AllReaders();

// In small letters, and without the dot.
std::string EndingOf(const std::string& path);

// Whether the ending is that of a model which the coordinator can read.
bool HasModelEnding(const std::string& path);

}  // namespace boardbench::inference

#endif  // BOARDBENCH_WORKLOADS_INFERENCE_OUTLINE_H_
