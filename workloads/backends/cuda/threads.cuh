// What a kernel's threads do together: share out arrays, and add up.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_THREADS_CUH_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_THREADS_CUH_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

// Loaded and stored by one instruction.
struct alignas(16) Float4 {
  float lanes[4];
};

DEVICE uint64_t GridThread() {
  return uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

DEVICE uint64_t GridThreads() { return uint64_t{gridDim.x} * blockDim.x; }

// out[i] = combine(a[i], b[i]), with a grid of any size.
template <typename Combine>
DEVICE void Elementwise(const ArrayPair& arrays, Combine combine) {
  const float* a = Resolve(arrays.a);
  const float* b = Resolve(arrays.b);
  float* out = Resolve(arrays.out);
  const uint64_t vectors = arrays.count / 4;
  for (uint64_t i = GridThread(); i < vectors; i += GridThreads()) {
    const Float4 left = reinterpret_cast<const Float4*>(a)[i];
    const Float4 right = reinterpret_cast<const Float4*>(b)[i];
    Float4 result;
    UNROLL
    for (unsigned k = 0; k < 4; ++k) {
      result.lanes[k] = combine(left.lanes[k], right.lanes[k]);
    }
    reinterpret_cast<Float4*>(out)[i] = result;
  }
  const uint64_t rest = 4 * vectors + GridThread();
  if (rest < arrays.count) out[rest] = combine(a[rest], b[rest]);
}

// Every lane gets the sum.
DEVICE float WarpSum(float value) {
  UNROLL
  for (unsigned mask = kWarp / 2; mask > 0; mask /= 2) {
    value += ShuffleXor(value, mask);
  }
  return value;
}

// The sum of term(0) to term(count - 1), for every thread of the block. Needs a
// shared float for each warp, and a barrier before those are written again.
template <typename Term>
DEVICE float BlockSum(uint64_t count, Term term) {
  // A thread's own share may be too long for single precision.
  double share = 0;
  for (uint64_t i = threadIdx.x; i < count; i += blockDim.x) share += term(i);
  const float of_warp = WarpSum(static_cast<float>(share));
  float* of_warps = SharedFloats();
  if (threadIdx.x % kWarp == 0) of_warps[threadIdx.x / kWarp] = of_warp;
  SyncThreads();
  float sum = 0;
  for (unsigned warp = 0; warp < blockDim.x / kWarp; ++warp) {
    sum += of_warps[warp];
  }
  return sum;
}

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_THREADS_CUH_
