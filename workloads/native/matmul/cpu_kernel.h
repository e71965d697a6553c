#ifndef BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CPU_KERNEL_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CPU_KERNEL_H_

#include <algorithm>
#include <cstring>

#include "workloads/backends/cpu/product.h"
#include "workloads/native/matmul/cpu.h"

namespace boardbench::matmul {

inline constexpr size_t kTileRows = 6;
inline constexpr size_t kTileColumns = cpu::kTilePackets * cpu::kLanes;
// Not a power of two, so that a strip's rows fall into different cache sets.
inline constexpr size_t kStripStride = kMostDepth + cpu::kCacheLineFloats;

inline void Direct(const Operands& operands, cpu::Range rows) {
  const size_t n = operands.n;
  cpu::MultiplyDirect({operands.a + rows.begin * n, n, 1}, operands.b,
                      operands.c + rows.begin * n, {rows.size(), n, n});
}

// Into panels one tile wide, the last filled up with zeros.
inline void PackRight(const Operands& operands, cpu::Range columns,
                      cpu::Range depth, float* packed) {
  for (size_t k = 0; k < depth.size(); ++k) {
    const float* row =
        operands.b + (depth.begin + k) * operands.n + columns.begin;
    for (size_t j = 0; j < columns.size(); j += kTileColumns) {
      float* to = packed + j * depth.size() + k * kTileColumns;
      if (j + kTileColumns <= columns.size()) {
        for (size_t lane = 0; lane < kTileColumns; lane += cpu::kLanes) {
          cpu::pstoreu(to + lane, cpu::ploadu<cpu::Packet>(row + j + lane));
        }
      } else {
        std::fill(std::copy(row + j, row + columns.size(), to),
                  to + kTileColumns, 0.0F);
      }
    }
  }
}

[[gnu::noinline]] inline void WholeTile(const float* strip, const float* panel,
                                        size_t depth, float* c, size_t stride,
                                        bool add, cpu::Prefetch ahead) {
  for (size_t i = 0; i < kTileRows; ++i) {
    for (size_t j = 0; j < kTileColumns; j += cpu::kCacheLineFloats) {
      __builtin_prefetch(c + i * stride + j, 1);
    }
  }
  cpu::MultiplyTile<cpu::Packet, kTileRows, cpu::kTilePackets>(
      {strip, kStripStride, 1}, panel, kTileColumns, depth, c, stride, add,
      ahead);
}

inline void Packed(const Operands& operands, cpu::Range rows,
                   cpu::Range columns, cpu::Range depth, float* packed) {
  const size_t n = operands.n;
  const bool add = depth.begin > 0;
  PackRight(operands, columns, depth, packed);
  const size_t tiles = (columns.size() + kTileColumns - 1) / kTileColumns;
  const size_t rows_ahead = (kTileRows + tiles - 1) / tiles;
  alignas(64) float strip[kTileRows * kStripStride];
  alignas(64) float edge[kTileRows * kTileColumns];
  for (size_t row = rows.begin; row < rows.end; row += kTileRows) {
    const size_t height = std::min(kTileRows, rows.end - row);
    for (size_t i = 0; i < kTileRows; ++i) {
      // Past the edge the last row repeats, and its results are dropped.
      std::memcpy(
          strip + i * kStripStride,
          operands.a + (row + std::min(i, height - 1)) * n + depth.begin,
          depth.size() * sizeof(float));
    }
    // Each of the first tiles fetches some rows of the next strip.
    cpu::Range next = {row + height,
                       std::min(row + height + kTileRows, rows.end)};
    for (size_t j = 0; j < columns.size(); j += kTileColumns) {
      const cpu::Prefetch ahead = {
          operands.a + std::min(next.begin, n - 1) * n + depth.begin, n,
          std::min(rows_ahead, next.size())};
      next.begin += ahead.rows;
      const size_t width = std::min(kTileColumns, columns.size() - j);
      const float* panel = packed + j * depth.size();
      float* c = operands.c + row * n + columns.begin + j;
      if (height == kTileRows && width == kTileColumns) {
        WholeTile(strip, panel, depth.size(), c, n, add, ahead);
        continue;
      }
      WholeTile(strip, panel, depth.size(), edge, kTileColumns, false, ahead);
      for (size_t i = 0; i < height; ++i) {
        cpu::Array out(c + i * n, width);
        if (!add) out.setZero();
        out += cpu::ConstArray(edge + i * kTileColumns, width);
      }
    }
  }
}

template <cpu::Isa>
Kernel Kernel::ForIsa() {
  return {.tile_rows = kTileRows,
          .tile_columns = kTileColumns,
          .direct = Direct,
          .packed = Packed};
}
template Kernel Kernel::ForIsa<cpu::kIsa>();

}  // namespace boardbench::matmul

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MATMUL_CPU_KERNEL_H_
