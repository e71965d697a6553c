#include "workloads/native/matmul/cpu.h"

#include <algorithm>

#include "workloads/backends/cpu/task.h"
#include "workloads/native/matmul/problem.h"

namespace boardbench::matmul {
namespace {

// Up to here the operands stay in the level 1 cache, and packing is a loss.
constexpr size_t kLargestDirect = 64;

size_t DivideUp(size_t count, size_t by) { return (count + by - 1) / by; }

// How c is cut into blocks, and each block's sum into passes. A thread packs
// its own part of b, so no thread ever waits for another.
struct Blocking {
  size_t row_blocks;
  size_t column_blocks;
  size_t passes;
};

// A strip of a stays in the level 1 cache while a block of b streams past it
// from level 2.
Blocking ChooseBlocking(size_t n, const Kernel& kernel,
                        const cpu::Caches& caches, size_t threads) {
  const size_t most_depth = std::clamp<size_t>(
      caches.level1_bytes / 3 / (kernel.tile_rows * sizeof(float)), 64,
      kMostDepth);
  const size_t passes = DivideUp(n, most_depth);
  const size_t sharers = std::min<size_t>(caches.level2_sharers, threads);
  const size_t room =
      std::min(caches.level2_bytes / sharers / 2, kMostPackedBytes);
  const size_t tile_bytes =
      DivideUp(n, passes) * kernel.tile_columns * sizeof(float);
  const size_t tiles = DivideUp(n, kernel.tile_columns);

  size_t column_blocks =
      DivideUp(tiles, std::max<size_t>(1, room / tile_bytes));
  // Cutting columns packs nothing twice, but needs blocks that come out even.
  const size_t evened = DivideUp(column_blocks, threads) * threads;
  if (tiles >= 2 * evened && (tiles % evened == 0 || tiles >= 16 * threads)) {
    column_blocks = evened;
    return {.row_blocks = 1, .column_blocks = column_blocks, .passes = passes};
  }
  return {
      .row_blocks = threads, .column_blocks = column_blocks, .passes = passes};
}

class Task final : public cpu::CpuTask {
 public:
  Task(const Matmul& problem, cpu::Cpu& cpu)
      : CpuTask(problem, cpu),
        kernel_(cpu::SelectKernel<Kernel>(cpu.isa)),
        operands_{problem.a.data(), problem.b.data(), mutable_output(),
                  problem.n},
        blocking_(
            ChooseBlocking(problem.n, kernel_, cpu.caches, cpu.pool.size())) {
    if (problem.n <= kLargestDirect) {
      SetDetail("kernel", "direct");
      return;
    }
    SetDetail("kernel", "packed " + std::to_string(kernel_.tile_rows) + "x" +
                            std::to_string(kernel_.tile_columns));
    const size_t tiles = DivideUp(DivideUp(problem.n, kernel_.tile_columns),
                                  blocking_.column_blocks);
    packed_per_part_ =
        tiles * kernel_.tile_columns * DivideUp(problem.n, blocking_.passes);
    packed_.resize(packed_per_part_ * cpu.pool.size());
  }

 private:
  void Run() override {
    pool().Run([this](int part) {
      if (packed_.empty()) {
        kernel_.direct(operands_,
                       cpu::Share(operands_.n, 4, part, pool().size()));
      } else {
        MultiplyBlocks(part);
      }
    });
  }

  void MultiplyBlocks(int part) {
    const size_t n = operands_.n;
    const auto [row_blocks, column_blocks, passes] = blocking_;
    const cpu::Range blocks =
        cpu::Share(row_blocks * column_blocks, 1, part, pool().size());
    for (size_t block = blocks.begin; block < blocks.end; ++block) {
      const cpu::Range rows =
          cpu::Share(n, kernel_.tile_rows, block / column_blocks, row_blocks);
      const cpu::Range columns = cpu::Share(
          n, kernel_.tile_columns, block % column_blocks, column_blocks);
      for (size_t pass = 0; pass < passes; ++pass) {
        kernel_.packed(operands_, rows, columns, cpu::Share(n, 1, pass, passes),
                       packed_.data() + part * packed_per_part_);
      }
    }
  }

  const Kernel kernel_;
  const Operands operands_;
  const Blocking blocking_;
  size_t packed_per_part_ = 0;
  problem::Floats packed_;
};

const bool kTaskRegistered = cpu::RegisterCpuTask<Task, Matmul>("matmul");

}  // namespace
}  // namespace boardbench::matmul
