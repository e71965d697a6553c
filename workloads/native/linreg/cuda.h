// The arguments of linreg's CUDA kernels.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_LINREG_CUDA_H_
#define BOARDBENCH_WORKLOADS_NATIVE_LINREG_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

// A warp sums over this many rows and leaves its part in memory, so that no
// sum is deep and no block waits for another.
inline constexpr unsigned kRowsPerThread = 16;
inline constexpr unsigned kRowsPerWarp = kRowsPerThread * kWarp;

struct Table {
  // Column after column.
  DeviceFloats x;
  DeviceFloats y;
  uint64_t rows;
  unsigned features;

  constexpr uint64_t parts() const { return DivideUp(rows, kRowsPerWarp); }
};

struct Optimizer {
  // The output's blocks.
  DeviceFloats weights;
  DeviceFloats weights_before;
  DeviceFloats gradient;
  DeviceFloats mean;
  DeviceFloats square;
  // The betas to the power of the steps taken so far.
  double beta1_power;
  double beta2_power;
  float beta1;
  float beta2;
  float epsilon;
  float learning_rate;
};

// A thread for each unknown.
struct StartFit {
  static constexpr char kName[] = "StartFitKernel";
  Optimizer optimizer;
  unsigned features;
  float first_weight;
  float first_bias;
};

// The next three have a warp for each part.
struct Residuals {
  static constexpr char kName[] = "ResidualsKernel";
  Table table;
  DeviceFloats weights;
  DeviceFloats residuals;
};

// Of the residuals with each of the table's columns, and then with ones.
struct DotProducts {
  static constexpr char kName[] = "DotProductsKernel";
  Table table;
  DeviceFloats residuals;
  DeviceFloats parts;
};

// Both of the above, with the residuals in registers.
struct GradientParts {
  static constexpr char kName[] = "GradientPartsKernel";
  Table table;
  DeviceFloats weights;
  DeviceFloats parts;
};

// One block.
struct SumLoss {
  static constexpr char kName[] = "SumLossKernel";
  DeviceFloats parts;
  uint64_t count;
  DeviceFloats loss;
};

// A block for each unknown, which has `count` parts.
struct AdamStep {
  static constexpr char kName[] = "AdamStepKernel";
  Optimizer optimizer;
  DeviceFloats parts;
  uint64_t count;
};

// Many whole steps in one block, which has a thread for each unknown.
struct FusedFit {
  static constexpr char kName[] = "FusedFitKernel";
  // A small table is spread thinner, to shorten the step.
  static constexpr unsigned kFewRowsPerThread = 4;

  Table table;
  Optimizer optimizer;
  unsigned steps;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_NATIVE_LINREG_CUDA_H_
