// vector_add's kernel, as ElementwiseTask takes it.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CPU_H_
#define BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CPU_H_

#include <cstddef>

#include "workloads/backends/cpu/isa.h"

namespace boardbench::vector_add {

struct Kernel {
  template <cpu::Isa>
  static Kernel ForIsa();

  void (*cached)(const float* a, const float* b, float* sum, size_t count);
  decltype(cached) streaming;
};

}  // namespace boardbench::vector_add

#endif  // BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_CPU_H_
