#include "workloads/backends/cuda/threads.cuh"
#include "workloads/native/vector_add/cuda.h"

namespace boardbench::cuda {

KERNEL(Add) {
  Elementwise(args.arrays, [](float a, float b) { return a + b; });
}

}  // namespace boardbench::cuda
