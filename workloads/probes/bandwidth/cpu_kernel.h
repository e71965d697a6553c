#ifndef BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CPU_KERNEL_H_
#define BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CPU_KERNEL_H_

#include "workloads/backends/cpu/elementwise.h"
#include "workloads/probes/bandwidth/cpu.h"
#include "workloads/probes/bandwidth/problem.h"

namespace boardbench::bandwidth {

template <bool kPastCache>
void ScaleAndAdd(const float* a, const float* b, float* triad, size_t count) {
  cpu::Elementwise<kPastCache>(a, b, triad, count, [](auto x, auto y) {
    return cpu::pmadd(cpu::pset1<decltype(y)>(kScale), y, x);
  });
}

template <cpu::Isa>
Kernel Kernel::ForIsa() {
  return {.cached = ScaleAndAdd<false>, .streaming = ScaleAndAdd<true>};
}
template Kernel Kernel::ForIsa<cpu::kIsa>();

}  // namespace boardbench::bandwidth

#endif  // BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_CPU_KERNEL_H_
