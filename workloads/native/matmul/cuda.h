// The arguments of the CUDA kernels that matmul uses where there is no cuBLAS.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CUDA_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

// A block for each tile.
struct Tiles {
  ArrayPair matrices;
  unsigned n;
  unsigned first;
};

struct SmallTiles {
  static constexpr char kName[] = "SmallTilesKernel";
  using Shape = SmallTile;
  Tiles tiles;
};

struct LargeTiles {
  static constexpr char kName[] = "LargeTilesKernel";
  using Shape = LargeTile;
  Tiles tiles;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CUDA_H_
