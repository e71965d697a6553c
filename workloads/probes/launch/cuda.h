// The arguments of launch's CUDA kernel.
#ifndef BOARDBENCH_WORKLOADS_PROBES_LAUNCH_CUDA_H_
#define BOARDBENCH_WORKLOADS_PROBES_LAUNCH_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

// For one thread.
struct CountLaunch {
  static constexpr char kName[] = "CountLaunchKernel";
  DevicePointer<uint64_t> counter;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_PROBES_LAUNCH_CUDA_H_
