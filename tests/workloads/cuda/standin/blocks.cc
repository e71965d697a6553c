#include "tests/workloads/cuda/standin/blocks.h"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

namespace boardbench::standin {

Place place;

namespace {

namespace context = boost::context;

constexpr unsigned kLanes = 32;
constexpr size_t kStackBytes = 128 << 10;

enum class Stop { kAtShuffle, kAtBarrier, kFinished, kTrapped };

// It serves thread after thread and is never unwound, so AddressSanitizer needs
// no word of the changes of stack.
class Fiber {
 public:
  explicit Fiber(const std::function<void()>* const& kernel)
      : other_(std::allocator_arg,
               context::protected_fixedsize_stack(kStackBytes),
               [this, &kernel](context::fiber&& scheduler) -> context::fiber {
                 other_ = std::move(scheduler);
                 while (true) {
                   (*kernel)();
                   Yield(Stop::kFinished);
                 }
               }) {}

  Stop Resume() {
    other_ = context::fiber(std::move(other_)).resume();
    return stop_;
  }

  void Yield(Stop stop) {
    stop_ = stop;
    other_ = context::fiber(std::move(other_)).resume();
  }

 private:
  // Whichever of the fiber and the scheduler is not running.
  context::fiber other_;
  Stop stop_ = Stop::kFinished;
};

class Scheduler {
 public:
  int Run(const Geometry& geometry, const std::string& order,
          const std::function<void()>& kernel) {
    kernel_ = &kernel;
    backward_ = order == "backward";
    shuffled_ = order == "shuffled";
    while (fibers_.size() < geometry.threads) {
      fibers_.push_back(std::make_unique<Fiber>(kernel_));
    }
    // Of the exact size, so that a sanitizer sees any access beyond it.
    std::vector<float> shared(geometry.shared_bytes / sizeof(float));
    const Dimensions grid = geometry.grid;
    place = {.block_size = {geometry.threads},
             .grid_size = grid,
             .shared = shared.data()};
    Arrange(blocks_, grid.x * grid.y * grid.z);
    for (const unsigned block : blocks_) {
      place.block = {block % grid.x, block / grid.x % grid.y,
                     block / grid.x / grid.y};
      std::fill(shared.begin(), shared.end(), NAN);
      if (RunBlock() == Stop::kTrapped) {
        // They are stuck in the kernel.
        for (auto& fiber : fibers_) abandoned_.push_back(std::move(fiber));
        fibers_.clear();
        return error_;
      }
    }
    return 0;
  }

  void Yield(Stop stop) { fibers_[place.thread.x]->Yield(stop); }

  float Exchange(float value, unsigned mask) {
    const unsigned lane = place.thread.x % kLanes;
    offered_[lane] = value;
    Yield(Stop::kAtShuffle);
    return exchanged_[lane ^ mask];
  }

  void Trap(int error) {
    error_ = error;
    Yield(Stop::kTrapped);
  }

 private:
  void Arrange(std::vector<unsigned>& indices, unsigned count) {
    indices.resize(count);
    std::iota(indices.begin(), indices.end(), 0);
    if (backward_) std::reverse(indices.begin(), indices.end());
    if (shuffled_) std::shuffle(indices.begin(), indices.end(), random_);
  }

  // Runs each to its next stop, which must be the same for all.
  template <typename RunOne>
  Stop RunAll(const std::vector<unsigned>& indices, const RunOne& run) {
    Stop common = Stop::kFinished;
    for (const unsigned& index : indices) {
      const Stop stop = run(index);
      if (stop == Stop::kTrapped) return stop;
      if (&index != indices.data() && stop != common) return Diverged();
      common = stop;
    }
    return common;
  }

  Stop Diverged() {
    error_ = kLaunchFailed;
    return Stop::kTrapped;
  }

  Stop RunBlock() {
    Stop stop = Stop::kAtBarrier;
    while (stop == Stop::kAtBarrier) {
      Arrange(warps_, (place.block_size.x + kLanes - 1) / kLanes);
      stop = RunAll(warps_, [&](unsigned warp) { return RunWarp(warp); });
    }
    return stop;
  }

  Stop RunWarp(unsigned warp) {
    Arrange(lanes_, std::min(kLanes, place.block_size.x - warp * kLanes));
    while (true) {
      const Stop stop = RunAll(lanes_, [&](unsigned lane) {
        place.thread = {warp * kLanes + lane, 0, 0};
        return fibers_[place.thread.x]->Resume();
      });
      if (stop != Stop::kAtShuffle) return stop;
      if (lanes_.size() < kLanes) return Diverged();
      std::memcpy(exchanged_, offered_, sizeof offered_);
    }
  }

  const std::function<void()>* kernel_ = nullptr;
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::vector<std::unique_ptr<Fiber>> abandoned_;
  bool backward_ = false;
  bool shuffled_ = false;
  std::minstd_rand random_;
  std::vector<unsigned> blocks_;
  std::vector<unsigned> warps_;
  std::vector<unsigned> lanes_;
  float offered_[kLanes] = {};
  float exchanged_[kLanes] = {};
  int error_ = 0;
};

Scheduler& scheduler = *new Scheduler;

}  // namespace

int RunGrid(const Geometry& geometry, const std::string& order,
            const std::function<void()>& kernel) {
  return scheduler.Run(geometry, order, kernel);
}

void WaitForBlock() { scheduler.Yield(Stop::kAtBarrier); }

float ExchangeInWarp(float value, unsigned mask) {
  return scheduler.Exchange(value, mask);
}

void Trap(int error) { scheduler.Trap(error); }

}  // namespace boardbench::standin
