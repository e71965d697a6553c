#include "workloads/native/matmul/cpu.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "workloads/backends/cpu/range_queue.h"
#include "workloads/backends/cpu/task.h"
#include "workloads/native/matmul/problem.h"

namespace boardbench::matmul {
namespace {

// Up to here the operands stay in the level 1 cache, and packing is a loss.
constexpr size_t kLargestDirect = 64;
// Passes begin on a cache line.
constexpr size_t kDepthGrain = 16;
// Packing a block takes about as long as multiplying this many strips by it.
constexpr size_t kStripsWorthPacking = 2;

size_t DivideUp(size_t count, size_t by) { return (count + by - 1) / by; }

// How c is cut into blocks of columns, and its sums into passes.
struct Blocking {
  size_t column_blocks;
  size_t passes;
  // The most that a block takes when packed.
  size_t floats;
};

struct BlockLimits {
  size_t depth;
  size_t bytes;
};

// A strip of a stays in the level 1 cache while a block of b streams past it
// from level 2. A larger block means fewer copies of a and fewer visits to c,
// so level 3 takes its place if it can feed the kernel; AVX-512 eats twice as
// fast as AVX2.
BlockLimits LimitsFor(const Kernel& kernel, const cpu::Cpu& cpu) {
  const cpu::Caches& caches = cpu.caches;
  const size_t threads = cpu.pool.size();
  const size_t in_level3 = caches.last_level_bytes / threads / 2;
  if (caches.fast_level3 && cpu.isa == cpu::Isa::kAvx2 &&
      in_level3 >= 2 * caches.level2_bytes) {
    return {.depth = kernel.most_depth, .bytes = in_level3};
  }
  const size_t sharers = std::min<size_t>(caches.level2_sharers, threads);
  return {.depth = std::clamp<size_t>(
              caches.level1_bytes / 3 / (kernel.tile_rows * sizeof(float)), 64,
              kernel.most_depth),
          .bytes = caches.level2_bytes / sharers / 2};
}

Blocking ChooseBlocking(size_t n, const Kernel& kernel, const cpu::Cpu& cpu) {
  const BlockLimits limits = LimitsFor(kernel, cpu);
  const size_t threads = cpu.pool.size();
  const size_t passes = DivideUp(n, limits.depth);
  const size_t depth = cpu::Share(n, kDepthGrain, 0, passes).size();
  const size_t room = std::min(limits.bytes, kMostPackedBytes);
  const size_t tile_bytes = depth * kernel.tile_columns * sizeof(float);
  const size_t tiles = DivideUp(n, kernel.tile_columns);

  const size_t fewest = DivideUp(tiles, std::max<size_t>(1, room / tile_bytes));
  // Threads that share a block each pack it, so blocks should come out even.
  const size_t evened = DivideUp(fewest, threads) * threads;
  const size_t blocks = tiles >= 2 * evened ? evened : fewest;
  return {
      .column_blocks = blocks,
      .passes = passes,
      .floats = (DivideUp(tiles, blocks) * depth + 1) * kernel.tile_columns};
}

// In each pass a free thread packs the block of b that has the most rows left,
// and takes rows of it until there are none. Whichever thread computes an
// element, it adds the same terms in the same order.
class Task final : public cpu::CpuTask {
 public:
  Task(const Matmul& problem, cpu::Cpu& cpu)
      : CpuTask(problem, cpu),
        kernel_(cpu::SelectKernel<Kernel>(cpu.isa)),
        operands_{problem.a.data(), problem.b.data(), mutable_output(),
                  problem.n},
        blocking_(ChooseBlocking(problem.n, kernel_, cpu)),
        rows_(blocking_.column_blocks) {
    if (problem.in_halves) {
      Refuse(
          "the cpu back end multiplies matrices in fp32 only; use backend = "
          "\"cuda\" for dtype = \"fp16\"");
      return;
    }
    if (problem.n <= kLargestDirect) {
      SetDetail("kernel", "direct");
      return;
    }
    SetDetail("kernel", "packed " + std::to_string(kernel_.tile_rows) + "x" +
                            std::to_string(kernel_.tile_columns));
    // On a huge page, a block spreads evenly over the level 2 cache's sets.
    packed_.reserve(problem::KernelAllocator<float>::kHugePage / sizeof(float));
    packed_.resize(blocking_.floats * cpu.pool.size());
  }

 private:
  void Run() override {
    if (packed_.empty()) return MultiplyDirect();
    for (size_t pass = 0; pass < blocking_.passes; ++pass) {
      const cpu::Range depth =
          cpu::Share(operands_.n, kDepthGrain, pass, blocking_.passes);
      for (cpu::RangeQueue& rows : rows_) {
        rows.Fill(operands_.n, kernel_.tile_rows, pool().size());
      }
      pool().Run([&](int part) { MultiplyBlocks(part, depth); });
    }
  }

  // In equal shares: so small a product is done sooner than it is shared out.
  void MultiplyDirect() {
    pool().Run([this](int part) {
      kernel_.direct(operands_,
                     cpu::Share(operands_.n, 4, part, pool().size()));
    });
  }

  void MultiplyBlocks(int part, cpu::Range depth) {
    float* packed = packed_.data() + part * blocking_.floats;
    while (const std::optional<size_t> block = FullestBlock(part)) {
      cpu::Range rows = rows_[*block].Take();
      if (rows.size() == 0) continue;
      const cpu::Range columns =
          cpu::Share(operands_.n, kernel_.tile_columns, *block, rows_.size());
      kernel_.pack(operands_, columns, depth, packed);
      for (; rows.size() > 0; rows = rows_[*block].Take()) {
        kernel_.packed(operands_, rows, columns, depth, packed);
      }
    }
  }

  // Each part looks from a place of its own, and so tends to keep its blocks.
  std::optional<size_t> FullestBlock(int part) {
    const size_t first = part * rows_.size() / pool().size();
    std::optional<size_t> fullest;
    // Fewer are left to the thread that has packed their block.
    size_t most = kStripsWorthPacking * kernel_.tile_rows;
    for (size_t i = 0; i < rows_.size(); ++i) {
      const size_t block = (first + i) % rows_.size();
      if (const size_t left = rows_[block].left(); left > most) {
        most = left;
        fullest = block;
      }
    }
    return fullest;
  }

  const Kernel kernel_;
  const Operands operands_;
  const Blocking blocking_;
  // For each block, the rows that this pass has yet to begin.
  std::vector<cpu::RangeQueue> rows_;
  problem::Floats packed_;
};

const bool kTaskRegistered = cpu::RegisterCpuTask<Task, Matmul>("matmul");

}  // namespace
}  // namespace boardbench::matmul
