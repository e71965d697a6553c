// bandwidth's kernel, as ElementwiseTask takes it.
#ifndef BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CPU_H_
#define BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CPU_H_

#include <cstddef>

#include "workloads/backends/cpu/isa.h"

namespace boardbench::bandwidth {

struct Kernel {
  template <cpu::Isa>
  static Kernel ForIsa();

  void (*cached)(const float* a, const float* b, float* triad, size_t count);
  decltype(cached) streaming;
};

}  // namespace boardbench::bandwidth

#endif  // BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CPU_H_
