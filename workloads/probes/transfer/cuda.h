// The arguments of the CUDA kernel that moves mapped memory.
#ifndef BOARDBENCH_WORKLOADS_PROBES_TRANSFER_CUDA_H_
#define BOARDBENCH_WORKLOADS_PROBES_TRANSFER_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

// For at least a warp.
struct CopyBytes {
  static constexpr char kName[] = "CopyBytesKernel";
  static constexpr unsigned kPerLoad = 16;

  DeviceFloats from;
  DeviceFloats to;
  uint64_t bytes;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_PROBES_TRANSFER_CUDA_H_
