// All that kernels use of CUDA, from clang's built-ins, so that building them
// needs no Toolkit. The build includes it ahead of each kernel's source.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_PRELUDE_CUH_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_PRELUDE_CUH_

#include <__clang_cuda_builtin_vars.h>

#include "workloads/backends/cuda/arguments.h"

#define DEVICE __attribute__((device, always_inline)) inline
#define UNROLL _Pragma("unroll")

// Two blocks to a multiprocessor leave each thread at most 128 registers.
#define KERNEL(Arguments)                                      \
  extern "C" __attribute__((                                   \
      global, launch_bounds(::boardbench::cuda::kBlockThreads, \
                            2))) void Arguments##Kernel(const Arguments args)

namespace boardbench::cuda {

template <typename T>
DEVICE T* Resolve(DevicePointer<T> pointer) {
  using InGlobalMemory = __attribute__((address_space(1))) T;
  return (T*)(InGlobalMemory*)pointer.address;
}

// As many as the launch asked for.
DEVICE float* SharedFloats() {
  extern __attribute__((shared, aligned(16))) float shared_floats[];
  return shared_floats;
}

DEVICE void SyncThreads() { __syncthreads(); }

// The value of lane `own lane ^ mask`. The whole warp must call it.
DEVICE float ShuffleXor(float value, unsigned mask) {
  return __nvvm_shfl_sync_bfly_f32(~0U, value, mask, kWarp - 1);
}

// For memory that nothing writes during the launch. A Nano keeps no other loads
// in its first-level cache.
DEVICE float LoadConstant(const float* address) {
  return __nvvm_ldg_f(address);
}

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_PRELUDE_CUH_
