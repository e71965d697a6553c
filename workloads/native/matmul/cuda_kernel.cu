#include "workloads/backends/cuda/product.cuh"
#include "workloads/native/matmul/cuda.h"

namespace boardbench::cuda {

template <typename Shape>
DEVICE void MultiplySquares(const Tiles& tiles) {
  const unsigned n = tiles.n;
  float* product = Resolve(tiles.matrices.out);
  MultiplyTile<Shape>(
      Operand<Adjacent::kInner>{Resolve(tiles.matrices.a), n, n},
      Operand<Adjacent::kOuter>{Resolve(tiles.matrices.b), n, n}, n,
      tiles.first + blockIdx.x, [&](unsigned row, unsigned column, float sum) {
        product[uint64_t{row} * n + column] = sum;
      });
}

KERNEL(SmallTiles) { MultiplySquares<SmallTiles::Shape>(args.tiles); }

KERNEL(LargeTiles) { MultiplySquares<LargeTiles::Shape>(args.tiles); }

}  // namespace boardbench::cuda
