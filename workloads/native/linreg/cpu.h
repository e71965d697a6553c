// linreg's kernel.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_LINREG_CPU_H_
#define BOARDBENCH_WORKLOADS_NATIVE_LINREG_CPU_H_

#include "workloads/backends/cpu/isa.h"
#include "workloads/backends/cpu/thread_pool.h"
#include "workloads/native/linreg/problem.h"

namespace boardbench::linreg {

struct Kernel {
  template <cpu::Isa>
  static Kernel ForIsa();

  // Sets `sums` to half of the gradient that `rows` contribute.
  void (*gradient)(const Regression&, cpu::Range rows, const float* weights,
                   double* sums);
  // One step of Adam on `state`, which is laid out as the output.
  void (*update)(size_t unknowns, const double* sums, float rate, float* state);
};

}  // namespace boardbench::linreg

#endif  // BOARDBENCH_WORKLOADS_NATIVE_LINREG_CPU_H_
