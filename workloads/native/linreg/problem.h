// Fits y = w . x + b by Adam, in TensorFlow's form.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_LINREG_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_NATIVE_LINREG_PROBLEM_H_

#include "workloads/problem/buffer.h"
#include "workloads/problem/problem.h"

namespace boardbench::linreg {

inline constexpr float kFirstWeight = 0.20980314F;
inline constexpr float kFirstBias = -0.58912905F;
inline constexpr float kBeta1 = 0.9F;
inline constexpr float kBeta2 = 0.999F;
inline constexpr float kEpsilon = 1e-8F;

// The check allows for sums over rows that are this many additions deep in
// single precision. Longer ones must be added in blocks, or as a tree.
inline constexpr size_t kDeepestSum = 512;

// The output is these blocks, each with a value for every weight and then one
// for the bias. With them the last step can be checked to rounding, however far
// the training has drifted from the reference.
enum Block : size_t {
  kWeights,
  kWeightsBeforeLastStep,
  kLastGradient,
  kMeanGradient,
  kMeanSquare,
  kBlocks
};

struct Regression final : problem::Problem {
  explicit Regression(const problem::ProblemParams& params);

  std::vector<std::span<const float>> Inputs() const override { return {x, y}; }
  size_t OutputSize() const override { return kBlocks * unknowns(); }
  size_t ReferenceSize() const override;
  std::vector<double> Reference() const override;
  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;

  size_t unknowns() const { return features + 1; }
  // What unknown `j` is multiplied by in row `i`.
  double Factor(size_t i, size_t j) const {
    return j < features ? x[j * rows + i] : 1;
  }

  const size_t rows;
  const size_t features;
  const size_t steps;
  const double learning_rate;
  // Column after column.
  problem::Floats x;
  problem::Floats y;
};

}  // namespace boardbench::linreg

#endif  // BOARDBENCH_WORKLOADS_NATIVE_LINREG_PROBLEM_H_
