// The arguments of vector_add's CUDA kernel.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CUDA_H_
#define BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

struct Add {
  static constexpr char kName[] = "AddKernel";
  ArrayPair arrays;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CUDA_H_
