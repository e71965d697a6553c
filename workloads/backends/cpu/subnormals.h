// Subnormal numbers take some processors a hundred times longer, and the moving
// averages of an optimizer decay into them.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_SUBNORMALS_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_SUBNORMALS_H_

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace boardbench::cpu {

// Makes this thread treat them as zero while the object lives.
class FlushSubnormals {
 public:
  FlushSubnormals() : saved_(Mode()) { SetMode(saved_ | kFlush); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { SetMode(saved_); }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlush = 0x8040;  // MXCSR.FTZ and DAZ
  static uint64_t Mode() { return _mm_getcsr(); }
  static void SetMode(uint64_t mode) { _mm_setcsr(mode); }
#else
  static constexpr uint64_t kFlush = 1 << 24;  // FPCR.FZ
  static uint64_t Mode() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void SetMode(uint64_t mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
  }
#endif

  uint64_t saved_;
};

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_SUBNORMALS_H_
