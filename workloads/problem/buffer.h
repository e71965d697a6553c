// Arrays of floats, laid out for kernels.
#ifndef BOARDBENCH_WORKLOADS_PROBLEM_BUFFER_H_
#define BOARDBENCH_WORKLOADS_PROBLEM_BUFFER_H_

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace boardbench::problem {

// Aligns to cache lines, and asks for huge pages for large arrays: with small
// ones, speed depends on which pages a process happened to get.
template <typename T>
struct KernelAllocator {
  using value_type = T;

  static constexpr size_t kHugePage = size_t{2} << 20;

  T* allocate(size_t count) {
    const size_t bytes = count * sizeof(T);
    void* memory = ::operator new(bytes, Alignment(bytes));
    if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) {
    ::operator delete(memory, Alignment(count * sizeof(T)));
  }
  bool operator==(const KernelAllocator&) const = default;

 private:
  static std::align_val_t Alignment(size_t bytes) {
    return std::align_val_t{bytes >= kHugePage ? kHugePage : 128};
  }
};

using Floats = std::vector<float, KernelAllocator<float>>;

}  // namespace boardbench::problem

#endif  // BOARDBENCH_WORKLOADS_PROBLEM_BUFFER_H_
