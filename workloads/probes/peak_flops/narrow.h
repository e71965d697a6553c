// The kernels for int8 and fp16. They are in assembly, since a compiler would
// take the products out of the loop, and would need a build for each extension.
#ifndef BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_NARROW_H_
#define BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_NARROW_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "workloads/backends/cpu/isa.h"
#include "workloads/probes/peak_flops/problem.h"

namespace boardbench::peak_flops {

// What every 32 bits of the two operands' registers hold. fp16 has only one.
struct Operands {
  uint32_t first = 0;
  uint32_t second = 0;
};

struct NarrowKernel {
  std::string_view instruction;
  // Of the chains that advance together, each an int32_t or a half.
  size_t group_bytes = 0;
  // The multiply-adds that one turn gives each chain.
  size_t steps_in_turn = 1;
  // Its operands are bytes widened to 16 bits.
  bool widened = false;
  void (*advance)(const void* starts, void* ends, size_t turns,
                  Operands operands) = nullptr;
};

// The fastest that this CPU has for the registers of `isa`, which it supports.
// Absent if it has no arithmetic in that type.
std::optional<NarrowKernel> FindNarrowKernel(Dtype dtype, cpu::Isa isa);

// The name of a unit of this CPU with which a runtime may outrun every kernel
// here. Empty if there is none.
std::string_view FasterUnit(Dtype dtype);

}  // namespace boardbench::peak_flops

#endif  // BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_NARROW_H_
