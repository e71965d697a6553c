// peak_flops's kernel.
#ifndef BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_CPU_H_
#define BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_CPU_H_

#include <cstddef>

#include "workloads/backends/cpu/isa.h"

namespace boardbench::peak_flops {

struct Kernel {
  template <cpu::Isa>
  static Kernel ForIsa();

  // The chains that advance together.
  size_t group;
  void (*advance)(const float* starts, float* ends, size_t count, size_t steps);
};

}  // namespace boardbench::peak_flops

#endif  // BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_CPU_H_
