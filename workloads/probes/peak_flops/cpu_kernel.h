#ifndef BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_CPU_KERNEL_H_
#define BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_CPU_KERNEL_H_

#include <algorithm>

#include "workloads/backends/cpu/simd.h"
#include "workloads/probes/peak_flops/cpu.h"
#include "workloads/probes/peak_flops/problem.h"

namespace boardbench::peak_flops {

// Enough to hide the latency of every pipeline, with registers left for the
// constants.
inline constexpr size_t kPackets = simd::kRegisters * 3 / 4;
inline constexpr size_t kGroup = kPackets * simd::kLanes;

inline void AdvanceGroup(const float* starts, float* ends, size_t steps) {
  using simd::Packet;
  const Packet factor = simd::pset1<Packet>(kFactor);
  const Packet term = simd::pset1<Packet>(kTerm);
  Packet chains[kPackets];
#pragma GCC unroll 32
  for (size_t i = 0; i < kPackets; ++i) {
    chains[i] = simd::ploadu<Packet>(starts + i * simd::kLanes);
  }
  for (size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 32
    for (Packet& chain : chains) chain = simd::pmadd(chain, factor, term);
  }
#pragma GCC unroll 32
  for (size_t i = 0; i < kPackets; ++i) {
    simd::pstoreu(ends + i * simd::kLanes, chains[i]);
  }
}

inline void Advance(const float* starts, float* ends, size_t count,
                    size_t steps) {
  size_t i = 0;
  for (; i + kGroup <= count; i += kGroup) {
    AdvanceGroup(starts + i, ends + i, steps);
  }
  if (i == count) return;
  float rest[kGroup] = {};
  std::copy(starts + i, starts + count, rest);
  AdvanceGroup(rest, rest, steps);
  std::copy_n(rest, count - i, ends + i);
}

template <Isa>
Kernel Kernel::ForIsa() {
  return {.group = kGroup, .advance = Advance};
}
template Kernel Kernel::ForIsa<simd::kIsa>();

}  // namespace boardbench::peak_flops

#endif  // BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_CPU_KERNEL_H_
