#include "workloads/bandwidth/cuda.h"
#include "workloads/cuda/threads.cuh"

namespace boardbench::cuda {

KERNEL(ScaleAndAdd) {
  Elementwise(args.arrays,
              [&](float a, float b) { return a + args.scale * b; });
}

}  // namespace boardbench::cuda
