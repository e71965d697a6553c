// Random numbers that are the same bits on every device. They use only
// operations that IEEE 754 rounds exactly.
#ifndef BOARDBENCH_WORKLOADS_PROBLEM_RANDOM_H_
#define BOARDBENCH_WORKLOADS_PROBLEM_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>

#include "workloads/problem/buffer.h"

namespace boardbench::problem {

// The sequences of NumPy's legacy RandomState.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  // 53 bits, in [0, 1).
  double Uniform();
  double Normal();

 private:
  std::mt19937 engine_;
  std::optional<double> spare_normal_;
};

// 24 bits each, in [-1, 1). Far faster than Random, for large arrays.
Floats RandomFloats(size_t count, uint32_t seed);

// The natural logarithm of a positive number, to a few units in the last place.
// The C library's differs between versions and processors.
double PortableLog(double x);

}  // namespace boardbench::problem

#endif  // BOARDBENCH_WORKLOADS_PROBLEM_RANDOM_H_
