// Runs a grid on the host. Each thread of a block is a fiber, and runs alone
// until it waits for others. A warp goes as far as it can before the next one
// starts, so a missing barrier shows as a wrong result in some order.
#ifndef BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_BLOCKS_H_
#define BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_BLOCKS_H_

#include <functional>
#include <string>

namespace boardbench::standin {

struct Dimensions {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

// What the running thread sees.
struct Place {
  Dimensions thread;
  Dimensions block;
  Dimensions block_size;
  Dimensions grid_size;
  float* shared = nullptr;
};
extern Place place;

struct Geometry {
  Dimensions grid;
  unsigned threads = 1;
  unsigned shared_bytes = 0;
};

inline constexpr int kIllegalAddress = 700;
inline constexpr int kLaunchFailed = 719;

// Returns 0, or the error that ended the kernel. Threads of a warp or a block
// that do not all reach the same kind of barrier are one.
int RunGrid(const Geometry& geometry, const std::string& order,
            const std::function<void()>& kernel);

// For the running thread.
void WaitForBlock();
float ExchangeInWarp(float value, unsigned mask);
// Does not come back.
void Trap(int error);

}  // namespace boardbench::standin

#endif  // BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_BLOCKS_H_
