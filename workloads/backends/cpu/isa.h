// The instruction sets that the kernels are built for.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_ISA_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_ISA_H_

#include <string_view>
#include <vector>

namespace boardbench::cpu {

enum class Isa { kSse2, kAvx2, kAvx512, kNeon };

// As the `isa` parameter spells it.
std::string_view IsaName(Isa isa);

// Those that this processor and its operating system can run, the best last.
std::vector<Isa> SupportedIsas();

// A workload's kernel is a struct of function pointers. Its cpu_kernel.h
// defines Kernel::ForIsa, and is compiled once for each instruction set.
// `isa` must be supported.
template <typename Kernel>
Kernel SelectKernel([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
  if (isa == Isa::kAvx512) return Kernel::template ForIsa<Isa::kAvx512>();
  if (isa == Isa::kAvx2) return Kernel::template ForIsa<Isa::kAvx2>();
  return Kernel::template ForIsa<Isa::kSse2>();
#else
  return Kernel::template ForIsa<Isa::kNeon>();
#endif
}

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_ISA_H_
