// Eigen's arrays and vector registers, for the instruction set being built.
// Only for code that kernels.cc includes.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_SIMD_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_SIMD_H_

#include <Eigen/Core>
#include <cstddef>

#include "workloads/backends/cpu/isa.h"

namespace boardbench::cpu {

inline constexpr Isa kIsa = Isa::BOARDBENCH_ISA;

using Array = Eigen::Map<Eigen::ArrayXf>;
using ConstArray = Eigen::Map<const Eigen::ArrayXf>;

// One register of floats. The functions below also take a plain float.
using Packet = Eigen::internal::packet_traits<float>::type;
using Eigen::internal::padd;
using Eigen::internal::pcmp_lt;
using Eigen::internal::ploadu;
using Eigen::internal::pmadd;
using Eigen::internal::pselect;
using Eigen::internal::pset1;
// Array::sqrt() is scalar on AVX-512 unless it may be inexact; this is not.
using Eigen::internal::psqrt;
using Eigen::internal::pstoreu;

template <typename P>
inline constexpr size_t kLanesOf = sizeof(P) / sizeof(float);
inline constexpr size_t kLanes = kLanesOf<Packet>;
inline constexpr size_t kRegisters =
    kIsa == Isa::kAvx512 || kIsa == Isa::kNeon ? 32 : 16;
inline constexpr size_t kCacheLineFloats = 16;

// Calls step(i, zero) all through [0, count). `zero` is a packet while a whole
// one fits, and then a float.
template <typename Step>
void ForEachPacket(size_t count, const Step& step) {
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) step(i, pset1<Packet>(0));
  for (; i < count; ++i) step(i, 0.0F);
}

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_SIMD_H_
