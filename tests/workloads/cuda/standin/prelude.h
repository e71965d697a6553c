// The host's counterpart of workloads/backends/cuda/prelude.cuh: with it, the
// kernels' sources compile as C++.
#ifndef BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_PRELUDE_H_
#define BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_PRELUDE_H_

#include "tests/workloads/cuda/standin/blocks.h"
#include "tests/workloads/cuda/standin/machine.h"
#include "workloads/backends/cuda/arguments.h"

#define DEVICE inline
#define UNROLL _Pragma("GCC unroll 16")

// NOLINTBEGIN(bugprone-macro-parentheses): `Arguments` is a type.
#define KERNEL(Arguments)                                              \
  static void Arguments##Kernel(Arguments args);                       \
  const bool k##Arguments##Registered =                                \
      standin::RegisterKernel<Arguments, Arguments##Kernel>(#Arguments \
                                                            "Kernel"); \
  static void Arguments##Kernel(const Arguments args)
// NOLINTEND(bugprone-macro-parentheses)

#define threadIdx (::boardbench::standin::place.thread)
#define blockIdx (::boardbench::standin::place.block)
#define blockDim (::boardbench::standin::place.block_size)
#define gridDim (::boardbench::standin::place.grid_size)

namespace boardbench::standin {

template <typename Arguments, void (*kKernel)(Arguments)>
bool RegisterKernel(const char* name) {
  const auto run = [](const void* arguments) {
    kKernel(*static_cast<const Arguments*>(arguments));
  };
  return Kernels().emplace(name, Kernel{sizeof(Arguments), run}).second;
}

}  // namespace boardbench::standin

namespace boardbench::cuda {

template <typename T>
T* Resolve(DevicePointer<T> pointer) {
  std::byte* memory = standin::machine->Find(pointer.address, sizeof(T));
  if (memory == nullptr) standin::Trap(standin::kIllegalAddress);
  return reinterpret_cast<T*>(memory);
}

inline float* SharedFloats() { return standin::place.shared; }

inline void SyncThreads() { standin::WaitForBlock(); }

inline float ShuffleXor(float value, unsigned mask) {
  return standin::ExchangeInWarp(value, mask);
}

inline float LoadConstant(const float* address) { return *address; }

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_PRELUDE_H_
