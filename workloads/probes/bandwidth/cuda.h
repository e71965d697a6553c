// The arguments of bandwidth's CUDA kernel.
#ifndef BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CUDA_H_
#define BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

struct ScaleAndAdd {
  static constexpr char kName[] = "ScaleAndAddKernel";
  ArrayPair arrays;
  float scale;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CUDA_H_
