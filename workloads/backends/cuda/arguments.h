// What the host and the kernels both know. Kernels have no standard library.
//
// A kernel takes one struct and is named after it: KERNEL(Add) defines
// "AddKernel", which Add::kName repeats. Such structs have no member whose size
// differs between 64-bit processors.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ARGUMENTS_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ARGUMENTS_H_

#include <stdint.h>

namespace boardbench::cuda {

inline constexpr unsigned kWarp = 32;

// The most in a block. A Jetson Nano has 32,768 registers for one, so each
// thread may have 128.
inline constexpr unsigned kBlockThreads = 256;

// An address on the GPU. The host cannot follow it; kernels call Resolve.
template <typename T>
struct DevicePointer {
  uint64_t address = 0;

  constexpr DevicePointer operator+(uint64_t count) const {
    return {address + count * sizeof(T)};
  }
};

using DeviceFloats = DevicePointer<float>;

constexpr uint64_t DivideUp(uint64_t count, uint64_t group) {
  return (count + group - 1) / group;
}

constexpr uint64_t Least(uint64_t a, uint64_t b) { return a < b ? a : b; }

// The whole warps of a block that has work for `threads`.
constexpr unsigned BlockThreads(uint64_t threads) {
  return Least(DivideUp(threads, kWarp) * kWarp, kBlockThreads);
}

// A block computes a tile of a matrix product: see product.cuh.
template <unsigned kTileRows, unsigned kTileColumns, unsigned kTileDepth>
struct TileShape {
  static constexpr unsigned kRows = kTileRows;
  static constexpr unsigned kColumns = kTileColumns;
  // How much of the inner dimension is in shared memory at a time.
  static constexpr unsigned kDepth = kTileDepth;
  // Spreads a transposing store over the banks, and keeps rows aligned.
  static constexpr unsigned kPadding = 4;
  static constexpr unsigned kBufferFloats =
      kDepth * (kRows + kColumns + 2 * kPadding);
  static constexpr unsigned kSharedFloats = 2 * kBufferFloats;

  static constexpr uint64_t Count(uint64_t rows, uint64_t columns) {
    return DivideUp(rows, kRows) * DivideUp(columns, kColumns);
  }
};

using FlatTile = TileShape<16, 64, 16>;
using SmallTile = TileShape<64, 64, 16>;
using LargeTile = TileShape<128, 128, 8>;

// For kernels that combine two arrays into a third.
struct ArrayPair {
  DeviceFloats a;
  DeviceFloats b;
  DeviceFloats out;
  uint64_t count;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ARGUMENTS_H_
