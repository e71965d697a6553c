#ifndef BOARDBENCH_WORKLOADS_NATIVE_LINREG_CPU_KERNEL_H_
#define BOARDBENCH_WORKLOADS_NATIVE_LINREG_CPU_KERNEL_H_

#include <algorithm>

#include "workloads/backends/cpu/simd.h"
#include "workloads/native/linreg/cpu.h"

namespace boardbench::linreg {

// A block's columns are read twice, the second time from the cache.
inline void SumGradient(const Regression& problem, cpu::Range rows,
                        const float* weights, double* sums) {
  const size_t features = problem.features;
  alignas(64) float errors[kDeepestSum];
  if (rows.size() == 0) std::fill_n(sums, features + 1, 0.0);
  for (size_t row = rows.begin; row < rows.end; row += kDeepestSum) {
    const size_t count = std::min(kDeepestSum, rows.end - row);
    const auto column = [&](size_t j) {
      return cpu::ConstArray(&problem.x[j * problem.rows + row], count);
    };
    const auto add = [&](size_t j, float sum) {
      sums[j] = row == rows.begin ? sum : sums[j] + sum;
    };
    Eigen::Map<Eigen::ArrayXf, Eigen::Aligned64> error(errors, count);
    error = weights[0] * column(0) + weights[features] -
            cpu::ConstArray(&problem.y[row], count);
    for (size_t j = 1; j < features; ++j) error += weights[j] * column(j);
    for (size_t j = 0; j < features; ++j) add(j, (error * column(j)).sum());
    add(features, error.sum());
  }
}

inline void AdamStep(size_t unknowns, const double* sums, float rate,
                     float* state) {
  const auto block = [=](Block index) { return state + index * unknowns; };
  for (size_t j = 0; j < unknowns; ++j) {
    block(kLastGradient)[j] = 2 * static_cast<float>(sums[j]);
  }
  cpu::ForEachPacket(unknowns, [=]<typename P>(size_t j, P) {
    const P weight = cpu::ploadu<P>(block(kWeights) + j);
    const P gradient = cpu::ploadu<P>(block(kLastGradient) + j);
    P mean = cpu::ploadu<P>(block(kMeanGradient) + j);
    P square = cpu::ploadu<P>(block(kMeanSquare) + j);
    mean += (gradient - mean) * (1 - kBeta1);
    square += (gradient * gradient - square) * (1 - kBeta2);
    cpu::pstoreu(block(kMeanGradient) + j, mean);
    cpu::pstoreu(block(kMeanSquare) + j, square);
    cpu::pstoreu(block(kWeightsBeforeLastStep) + j, weight);
    cpu::pstoreu(block(kWeights) + j,
                 weight - rate * mean / (cpu::psqrt(square) + kEpsilon));
  });
}

template <cpu::Isa>
Kernel Kernel::ForIsa() {
  return {.gradient = SumGradient, .update = AdamStep};
}
template Kernel Kernel::ForIsa<cpu::kIsa>();

}  // namespace boardbench::linreg

#endif  // BOARDBENCH_WORKLOADS_NATIVE_LINREG_CPU_KERNEL_H_
