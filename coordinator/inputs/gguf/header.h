// The start of one GGUF file: its keys, and where its tensors lie. Nothing in
// it is trusted, and the weights are not read.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_HEADER_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_HEADER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/gguf/tensor_type.h"

namespace boardbench::gguf {

inline constexpr size_t kMostLayers = 4096;
inline constexpr size_t kMostTensors = size_t{1} << 16;

struct Tensor {
  std::string name;
  std::vector<uint64_t> dims;
  const TensorType* type = nullptr;
  uint64_t elements = 0;
  uint64_t bytes = 0;
  // From the file's start.
  uint64_t offset = 0;
};

struct Header {
  os::Path path;
  // The file is long enough for all of them.
  std::vector<Tensor> tensors;
  // By id.
  std::vector<std::string> tokens;
  // Long ones, such as a chat template, are left out.
  std::map<std::string, std::string> texts;
  // Whole numbers and flags, alone or one for each layer. What is below 0 or
  // beyond 32 bits is the nearest that is not.
  std::map<std::string, std::vector<uint32_t>> numbers;

  // Empty if there is none.
  std::string Text(const std::string& key) const;
  // A lone number holds for every layer.
  std::optional<uint32_t> Number(const std::string& key,
                                 size_t layer = 0) const;
};

bool StartsAsGguf(const os::Path& path);

// Errors call the file by `name`, and say what it is if it is something else.
absl::StatusOr<Header> ReadHeader(const os::Path& path,
                                  const std::string& name);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_HEADER_H_
