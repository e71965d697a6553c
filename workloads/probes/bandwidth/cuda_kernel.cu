#include "workloads/backends/cuda/threads.cuh"
#include "workloads/probes/bandwidth/cuda.h"

namespace boardbench::cuda {

KERNEL(ScaleAndAdd) {
  Elementwise(args.arrays,
              [&](float a, float b) { return a + args.scale * b; });
}

}  // namespace boardbench::cuda
