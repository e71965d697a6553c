// The stand-in GPU: its memory and its queue of work. For one host thread.
#ifndef BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_MACHINE_H_
#define BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_MACHINE_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/workloads/cuda/standin/settings.h"

namespace boardbench::standin {

struct Kernel {
  size_t argument_bytes;
  void (*run)(const void* arguments);
};

// By name.
std::map<std::string, Kernel>& Kernels();

class Machine {
 public:
  const Settings settings{};
  bool has_context = false;

  // The error that this call of `function` is set to give, or 0.
  int InjectedError(std::string_view function);

  // An address is no host address: following one crashes. 0 if it does not fit.
  uint64_t Allocate(size_t bytes);
  // Host memory that kernels reach too, if it is mapped.
  void* AllocatePinned(size_t bytes, bool mapped);
  // 0 unless it is mapped.
  uint64_t MappedAddress(const void* host) const;
  size_t FreeBytes() const;
  // Null unless the range lies within one allocation.
  std::byte* Find(uint64_t address, size_t bytes) const;

  // Work runs only when the host waits or the queue is full, so a missing wait
  // shows. It returns an error, which then sticks, as a real context's does.
  int Launch(std::function<int()> work);
  void Enqueue(std::function<int()> work);
  int Drain();
  bool idle() const { return queue_.empty(); }

 private:
  struct Allocation {
    std::byte* memory;
    size_t bytes;
    bool reachable;
  };

  uint64_t Add(size_t bytes, bool reachable);

  std::vector<Allocation> allocations_;
  size_t used_ = 0;
  std::deque<std::function<int()>> queue_;
  int error_ = 0;
  int failing_calls_ = 0;
  long launches_ = 0;
};

// Null before cuInit, and a fresh one after each.
extern Machine* machine;

double NowInSeconds();
// Exactly, where sleeping would overshoot.
void Spin(double seconds);

}  // namespace boardbench::standin

#endif  // BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_MACHINE_H_
