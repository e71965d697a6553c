// Matrix products in registers. Matrices are stored row after row. Only for
// kernels.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_PRODUCT_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_PRODUCT_H_

#include <algorithm>

#include "workloads/backends/cpu/simd.h"

namespace boardbench::cpu {

// The left factor is read one value at a time, so it may have any strides.
struct LeftFactor {
  const float* values;
  size_t row_stride;
  size_t column_stride;
};

// Packets across a tile: with six rows, its sums and operands fill the
// registers.
inline constexpr size_t kTilePackets = kRegisters / 8;

// Rows that a later tile will need, fetched a little at a time so that the
// arithmetic never waits for them.
struct Prefetch {
  const float* values = nullptr;
  size_t row_stride = 0;
  size_t rows = 0;
};

// Sets a tile of c, kRows by kPackets packets, to a * b, or adds that to it.
template <typename P, size_t kRows, size_t kPackets>
[[gnu::always_inline]] inline void MultiplyTile(LeftFactor a, const float* b,
                                                size_t b_stride, size_t depth,
                                                float* c, size_t c_stride,
                                                bool add, Prefetch ahead = {}) {
  P sums[kRows][kPackets];
#pragma GCC unroll 32
  for (size_t i = 0; i < kRows * kPackets; ++i) {
    sums[i / kPackets][i % kPackets] = pset1<P>(0);
  }
  const auto add_term = [&](size_t term) __attribute__((always_inline)) {
    P right[kPackets];
#pragma GCC unroll 8
    for (size_t j = 0; j < kPackets; ++j) {
      right[j] = ploadu<P>(b + term * b_stride + j * kLanesOf<P>);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows; ++i) {
      const P left =
          pset1<P>(a.values[i * a.row_stride + term * a.column_stride]);
#pragma GCC unroll 8
      for (size_t j = 0; j < kPackets; ++j) {
        sums[i][j] = pmadd(left, right[j], sums[i][j]);
      }
    }
  };
  size_t k = 0;
  for (; ahead.rows > 0 && k + kCacheLineFloats <= depth;
       k += kCacheLineFloats) {
    for (size_t i = 0; i < ahead.rows; ++i) {
      __builtin_prefetch(ahead.values + i * ahead.row_stride + k, 0, 2);
    }
#pragma GCC unroll 2
    for (size_t step = 0; step < kCacheLineFloats; ++step) add_term(k + step);
  }
#pragma GCC unroll 2
  for (; k < depth; ++k) add_term(k);
#pragma GCC unroll 32
  for (size_t i = 0; i < kRows * kPackets; ++i) {
    float* out = c + i / kPackets * c_stride + i % kPackets * kLanesOf<P>;
    const P sum = sums[i / kPackets][i % kPackets];
    pstoreu(out, add ? padd(sum, ploadu<P>(out)) : sum);
  }
}

struct ProductShape {
  size_t rows;
  size_t depth;
  size_t columns;
};

// The last tile each way overlaps the one before, so there are no edge cases.
template <typename P, size_t kRows, size_t kPackets>
void MultiplyByTiles(LeftFactor a, const float* b, float* c,
                     ProductShape shape) {
  constexpr size_t kColumns = kPackets * kLanesOf<P>;
  for (size_t j = 0; j < shape.columns; j += kColumns) {
    const size_t column = std::min(j, shape.columns - kColumns);
    for (size_t i = 0; i < shape.rows; i += kRows) {
      const size_t row = std::min(i, shape.rows - kRows);
      MultiplyTile<P, kRows, kPackets>(
          {a.values + row * a.row_stride, a.row_stride, a.column_stride},
          b + column, shape.columns, shape.depth,
          c + row * shape.columns + column, shape.columns, false);
    }
  }
}

// c = a * b, straight from the operands. For small ones, where Eigen's product
// spends much of its time packing them.
inline void MultiplyDirect(LeftFactor a, const float* b, float* c,
                           ProductShape shape) {
  const bool tall = shape.rows >= 4;
  if (shape.columns >= kTilePackets * kLanes) {
    (tall ? MultiplyByTiles<Packet, 4, kTilePackets>
          : MultiplyByTiles<Packet, 1, kTilePackets>)(a, b, c, shape);
  } else if (shape.columns >= kLanes) {
    (tall ? MultiplyByTiles<Packet, 4, 1>
          : MultiplyByTiles<Packet, 1, 1>)(a, b, c, shape);
  } else {
    (tall ? MultiplyByTiles<float, 4, 1>
          : MultiplyByTiles<float, 1, 1>)(a, b, c, shape);
  }
}

inline void Transpose(const float* from, size_t rows, size_t columns,
                      float* to) {
  if (rows < kLanes || columns < kLanes) {
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = 0; j < columns; ++j)
        to[j * rows + i] = from[i * columns + j];
    }
    return;
  }
  for (size_t i = 0; i < rows; i += kLanes) {
    const size_t row = std::min(i, rows - kLanes);
    for (size_t j = 0; j < columns; j += kLanes) {
      const size_t column = std::min(j, columns - kLanes);
      Eigen::internal::PacketBlock<Packet, kLanes> block;
      for (size_t k = 0; k < kLanes; ++k) {
        block.packet[k] = ploadu<Packet>(from + (row + k) * columns + column);
      }
      Eigen::internal::ptranspose(block);
      for (size_t k = 0; k < kLanes; ++k) {
        pstoreu(to + (column + k) * rows + row, block.packet[k]);
      }
    }
  }
}

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_PRODUCT_H_
