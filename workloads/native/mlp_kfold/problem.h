// Trains one network for each fold by RMSprop on the mean squared error, and
// tests it on the rows that the fold holds out.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_PROBLEM_H_

#include <array>

#include "workloads/problem/buffer.h"
#include "workloads/problem/problem.h"

namespace boardbench::mlp_kfold {

inline constexpr float kDecay = 0.9F;
inline constexpr float kEpsilon = 1e-7F;

// All but the last are followed by a ReLU.
inline constexpr size_t kLayers = 4;

// Where a layer lies among a network's weights: a row of `outputs` values for
// each input, and then one of biases.
struct Layer {
  size_t inputs;
  size_t outputs;
  size_t offset;

  size_t biases() const { return offset + inputs * outputs; }
  size_t end() const { return biases() + outputs; }
};

// Holds out the rows from `begin` to `end`. Each epoch takes the others in
// order, in batches of which the last may be short.
struct Fold {
  size_t begin;
  size_t end;

  size_t size() const { return end - begin; }
  size_t TrainingRow(size_t i) const { return i < begin ? i : i + size(); }
};

// The output has these blocks for each fold, each with a value for every
// weight. Then comes a prediction for each row, by the fold that holds it out,
// and then each fold's mean absolute error, both in standardised units.
enum Block : size_t {
  kWeights,
  kFirstGradient,
  kWeightsBeforeLastStep,
  kLastGradient,
  kMeanSquare,
  kBlocks
};

struct CrossValidation final : problem::Problem {
  explicit CrossValidation(const problem::ProblemParams& params);

  std::vector<std::span<const float>> Inputs() const override {
    return {x, y, first_weights};
  }
  size_t OutputSize() const override { return errors_offset() + folds; }
  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;

  Fold fold(size_t index) const {
    return {rows * index / folds, rows * (index + 1) / folds};
  }
  size_t weights() const { return layers.back().end(); }
  size_t block_offset(size_t fold_index, Block block) const {
    return (fold_index * kBlocks + block) * weights();
  }
  size_t predictions_offset() const { return folds * kBlocks * weights(); }
  size_t errors_offset() const { return predictions_offset() + rows; }

  const size_t rows;
  const size_t features;
  const size_t width;
  const size_t folds;
  // At most `rows`.
  const size_t batch;
  const size_t epochs;
  const double learning_rate;
  const std::array<Layer, kLayers> layers;

  // Shuffled and standardised; x is row after row.
  problem::Floats x;
  problem::Floats y;
  // One standardised unit, in the target's own.
  double target_scale = 1;
  // Every fold starts from these.
  problem::Floats first_weights;
};

}  // namespace boardbench::mlp_kfold

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_PROBLEM_H_
