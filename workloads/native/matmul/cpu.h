// matmul's kernel.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CPU_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CPU_H_

#include <cstddef>

#include "workloads/backends/cpu/isa.h"
#include "workloads/backends/cpu/thread_pool.h"

namespace boardbench::matmul {

// Limits on the block of b that a thread packs at a time.
inline constexpr size_t kMostPackedBytes = size_t{2} << 20;
inline constexpr size_t kMostDepth = 512;

// c = a * b, all n by n.
struct Operands {
  const float* a;
  const float* b;
  float* c;
  size_t n;
};

struct Kernel {
  template <cpu::Isa>
  static Kernel ForIsa();

  // The part of c that is held in registers.
  size_t tile_rows;
  size_t tile_columns;

  // Computes whole rows of c without packing.
  void (*direct)(const Operands&, cpu::Range rows);

  // Adds the terms in `depth` to a block of c; those from 0 on replace it.
  // `packed` has room for depth by columns, rounded up to whole tiles.
  void (*packed)(const Operands&, cpu::Range rows, cpu::Range columns,
                 cpu::Range depth, float* packed);
};

}  // namespace boardbench::matmul

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CPU_H_
