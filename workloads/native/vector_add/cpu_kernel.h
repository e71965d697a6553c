#ifndef BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CPU_KERNEL_H_
#define BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CPU_KERNEL_H_

#include "workloads/backends/cpu/elementwise.h"
#include "workloads/native/vector_add/cpu.h"

namespace boardbench::vector_add {

template <bool kPastCache>
void Add(const float* a, const float* b, float* sum, size_t count) {
  cpu::Elementwise<kPastCache>(a, b, sum, count,
                               [](auto x, auto y) { return cpu::padd(x, y); });
}

template <cpu::Isa>
Kernel Kernel::ForIsa() {
  return {.cached = Add<false>, .streaming = Add<true>};
}
template Kernel Kernel::ForIsa<cpu::kIsa>();

}  // namespace boardbench::vector_add

#endif  // BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CPU_KERNEL_H_
