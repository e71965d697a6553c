// How ggml stores a tensor's elements.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_TENSOR_TYPE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_TENSOR_TYPE_H_

#include <cstdint>

namespace boardbench::gguf {

struct TensorType {
  uint32_t code = 0;
  const char* name = "";
  // Elements are stored in blocks, which share their scales.
  uint32_t block_elements = 1;
  uint32_t block_bytes = 0;
};

// Null for a type that ggml has dropped, or added since.
const TensorType* FindTensorType(uint32_t code);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_TENSOR_TYPE_H_
