// A matrix product in tiles. The block's 16 by 16 threads each keep a patch of
// the tile in registers, and the operands pass through shared memory.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_PRODUCT_CUH_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_PRODUCT_CUH_

#include "workloads/backends/cuda/threads.cuh"

namespace boardbench::cuda {

// Whether an operand's neighbours in memory lie along the inner dimension.
enum class Adjacent { kInner, kOuter };

template <Adjacent kAdjacent>
struct Operand {
  const float* values;
  // Between the neighbours that are not adjacent.
  unsigned stride;
  // Its outer dimension: the product's rows on the left, columns on the right.
  unsigned extent;
};

inline constexpr unsigned kThreadsAcross = 16;
static_assert(kThreadsAcross * kThreadsAcross == kBlockThreads);

// One operand's part of a tile, on its way from global memory through registers
// and shared memory to the threads that multiply it.
template <typename Shape, unsigned kExtent, Adjacent kAdjacent>
class Panel {
 public:
  static constexpr unsigned kPitch = kExtent + Shape::kPadding;
  static constexpr unsigned kPatch = kExtent / kThreadsAcross;

  DEVICE Panel(Operand<kAdjacent> operand, unsigned first)
      : next_(operand.values + uint64_t{first} * (kInner ? operand.stride : 1) +
              Offset(0, operand.stride)),
        stride_(operand.stride),
        extent_(operand.extent - first) {}

  // Where in the tile a thread's patch lies. It has runs of four, so that a
  // warp's vector loads fall on different banks.
  DEVICE static unsigned Place(unsigned thread, unsigned index) {
    if (kPatch == 1) return thread;
    return (index / 4 * kThreadsAcross + thread) * 4 + index % 4;
  }

  // Adjacent threads load adjacent values. Beyond the edges are zeros.
  DEVICE void Fetch(unsigned depth_left) {
    const unsigned apart = kBlockThreads / kRun * stride_;
    UNROLL
    for (unsigned n = 0; n < kLoads; ++n) {
      const bool inside = Outer(n) < extent_ && Inner(n) < depth_left;
      held_[n] = inside ? next_[n * apart] : 0;
    }
    next_ += Shape::kDepth * (kInner ? 1 : stride_);
  }

  DEVICE void Store(float* shared) const {
    UNROLL
    for (unsigned n = 0; n < kLoads; ++n) {
      shared[Inner(n) * kPitch + Outer(n)] = held_[n];
    }
  }

  DEVICE static void ReadPatch(const float* line, unsigned thread,
                               float (&patch)[kPatch]) {
    if constexpr (kPatch == 1) {
      patch[0] = line[thread];
    } else {
      UNROLL
      for (unsigned i = 0; i < kPatch; i += 4) {
        const Float4 run =
            *reinterpret_cast<const Float4*>(line + Place(thread, i));
        UNROLL
        for (unsigned k = 0; k < 4; ++k) patch[i + k] = run.lanes[k];
      }
    }
  }

 private:
  static constexpr bool kInner = kAdjacent == Adjacent::kInner;
  static constexpr unsigned kLoads = kExtent * Shape::kDepth / kBlockThreads;
  // The values that are adjacent in memory.
  static constexpr unsigned kRun = kInner ? Shape::kDepth : kExtent;

  DEVICE static unsigned Along() { return threadIdx.x % kRun; }
  DEVICE static unsigned Across(unsigned n) {
    return threadIdx.x / kRun + n * (kBlockThreads / kRun);
  }
  DEVICE static unsigned Inner(unsigned n) {
    return kInner ? Along() : Across(n);
  }
  DEVICE static unsigned Outer(unsigned n) {
    return kInner ? Across(n) : Along();
  }
  DEVICE static unsigned Offset(unsigned n, unsigned stride) {
    return Across(n) * stride + Along();
  }

  const float* next_;
  const unsigned stride_;
  const unsigned extent_;
  float held_[kLoads];
};

// Calls store(row, column, value) for each element of one of the product's
// Shape::Count tiles. Needs kBlockThreads threads and Shape::kSharedFloats,
// which are free again on return.
template <typename Shape, Adjacent kLeft, Adjacent kRight, typename Store>
DEVICE void MultiplyTile(Operand<kLeft> left, Operand<kRight> right,
                         unsigned depth, unsigned tile, Store store) {
  using Left = Panel<Shape, Shape::kRows, kLeft>;
  using Right = Panel<Shape, Shape::kColumns, kRight>;
  const unsigned across = DivideUp(right.extent, Shape::kColumns);
  const unsigned first_row = tile / across * Shape::kRows;
  const unsigned first_column = tile % across * Shape::kColumns;
  const unsigned thread_row = threadIdx.x / kThreadsAcross;
  const unsigned thread_column = threadIdx.x % kThreadsAcross;

  Left left_panel(left, first_row);
  Right right_panel(right, first_column);
  left_panel.Fetch(depth);
  right_panel.Fetch(depth);
  float sums[Left::kPatch][Right::kPatch] = {};
  for (unsigned done = 0; done < depth; done += Shape::kDepth) {
    // Two buffers take turns, so one barrier is enough: whoever writes this one
    // has passed the barrier that followed its last reading.
    float* lefts =
        SharedFloats() + done / Shape::kDepth % 2 * Shape::kBufferFloats;
    float* rights = lefts + Shape::kDepth * Left::kPitch;
    left_panel.Store(lefts);
    right_panel.Store(rights);
    SyncThreads();
    // These loads are in flight during the arithmetic.
    if (done + Shape::kDepth < depth) {
      left_panel.Fetch(depth - done - Shape::kDepth);
      right_panel.Fetch(depth - done - Shape::kDepth);
    }
    UNROLL
    for (unsigned k = 0; k < Shape::kDepth; ++k) {
      float a[Left::kPatch];
      float b[Right::kPatch];
      Left::ReadPatch(lefts + k * Left::kPitch, thread_row, a);
      Right::ReadPatch(rights + k * Right::kPitch, thread_column, b);
      UNROLL
      for (unsigned i = 0; i < Left::kPatch; ++i) {
        UNROLL
        for (unsigned j = 0; j < Right::kPatch; ++j) sums[i][j] += a[i] * b[j];
      }
    }
  }
  SyncThreads();

  UNROLL
  for (unsigned i = 0; i < Left::kPatch; ++i) {
    const unsigned row = first_row + Left::Place(thread_row, i);
    UNROLL
    for (unsigned j = 0; j < Right::kPatch; ++j) {
      const unsigned column = first_column + Right::Place(thread_column, j);
      if (row < left.extent && column < right.extent) {
        store(row, column, sums[i][j]);
      }
    }
  }
}

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_PRODUCT_CUH_
