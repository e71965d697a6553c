// The loop of the workloads that only move memory. Only for kernels.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_ELEMENTWISE_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_ELEMENTWISE_H_

#include "workloads/backends/cpu/simd.h"

namespace boardbench::cpu {

// An ordinary store first reads its cache line from memory, and Eigen has no
// other. ARM cores see a run of whole lines and skip that read by themselves.
inline void StorePastCache(float* aligned, Packet value) {
#if defined(__AVX512F__)
  _mm512_stream_ps(aligned, value);
#elif defined(__AVX__)
  _mm256_stream_ps(aligned, value);
#elif defined(__x86_64__)
  _mm_stream_ps(aligned, value);
#else
  pstoreu(aligned, value);
#endif
}

// out[i] = combine(a[i], b[i]), where `combine` takes packets or floats. `out`
// is aligned to a cache line.
template <bool kPastCache, typename Combine>
void Elementwise(const float* a, const float* b, float* out, size_t count,
                 Combine combine) {
  size_t i = 0;
  for (; i + kCacheLineFloats <= count; i += kCacheLineFloats) {
    for (size_t lane = 0; lane < kCacheLineFloats; lane += kLanes) {
      const Packet value =
          combine(ploadu<Packet>(a + i + lane), ploadu<Packet>(b + i + lane));
      if constexpr (kPastCache) {
        StorePastCache(out + i + lane, value);
      } else {
        pstoreu(out + i + lane, value);
      }
    }
  }
  for (; i < count; ++i) out[i] = combine(a[i], b[i]);
#if defined(__x86_64__)
  if constexpr (kPastCache) _mm_sfence();
#endif
}

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_ELEMENTWISE_H_
