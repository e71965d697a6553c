// Correct training in single and double precision drifts apart, so there is no
// reference run. The check recomputes the first step, the last step and the
// predictions, each from the weights that the back end had at the time.
#include <algorithm>

#include "workloads/native/mlp_kfold/problem.h"
#include "workloads/native/mlp_kfold/reference.h"

namespace boardbench::mlp_kfold {
namespace {

// In standard deviations of the target. Predicting its mean gives less than 1.
constexpr double kBlownUpError = 10;

// RMSprop moves a weight by a few times the rate at most, and the data are
// standardised. Below this rate a NaN is a wrong result.
constexpr double kRateThatMayOverflow = 0.1;

class FoldCheck {
 public:
  FoldCheck(const CrossValidation& problem, std::span<const float> output,
            size_t index)
      : problem_(problem),
        output_(output),
        index_(index),
        fold_(problem.fold(index)),
        training_rows_(problem.rows - fold_.size()) {}

  problem::CheckResult FirstStep() const {
    return Gradient("the first gradient of weight", kFirstGradient,
                    problem_.first_weights, 0);
  }

  problem::CheckResult LastStep() const {
    const auto before = Values(kWeightsBeforeLastStep);
    const auto weights = Values(kWeights);
    const auto gradient = Values(kLastGradient);
    const auto square = Values(kMeanSquare);
    for (size_t i = 0; i < weights.size(); ++i) {
      const double move = problem_.learning_rate * gradient[i] /
                          (std::sqrt(double{square[i]}) + kEpsilon);
      const double expected = before[i] - move;
      const double tolerance =
          2 * problem::kRoundoff * (std::abs(before[i]) + 8 * std::abs(move));
      if (!problem::Within(weights[i], expected, tolerance)) {
        return problem::Mismatch(Name("after the last step, weight"), i,
                                 weights[i], expected, tolerance);
      }
    }
    return Gradient("the last gradient of weight", kLastGradient, before,
                    (training_rows_ - 1) / problem_.batch * problem_.batch);
  }

  problem::CheckResult Predictions() const {
    double error = 0;
    for (size_t row = fold_.begin; row < fold_.end; ++row) {
      const double found = output_[problem_.predictions_offset() + row];
      const Bounded expected = Predict(problem_, Values(kWeights), row);
      if (!problem::Within(found, expected.value, expected.tolerance)) {
        return problem::Mismatch(Name("prediction"), row - fold_.begin, found,
                                 expected.value, expected.tolerance);
      }
      error += std::abs(found - problem_.y[row]);
    }
    error /= static_cast<double>(fold_.size());
    // What adding the rows as a tree in single precision would lose.
    const double tolerance = 64 * problem::kRoundoff * error;
    if (!problem::Within(Error(), error, tolerance)) {
      return problem::Mismatch("the error of fold", index_, Error(), error,
                               tolerance);
    }
    return {};
  }

  double Error() const { return output_[problem_.errors_offset() + index_]; }

  // That of predicting the training rows' mean.
  double BaselineError() const {
    double mean = 0;
    for (size_t i = 0; i < training_rows_; ++i) {
      mean += problem_.y[fold_.TrainingRow(i)];
    }
    mean /= static_cast<double>(training_rows_);
    double error = 0;
    for (size_t row = fold_.begin; row < fold_.end; ++row) {
      error += std::abs(problem_.y[row] - mean);
    }
    return error / static_cast<double>(fold_.size());
  }

 private:
  std::span<const float> Values(Block block) const {
    return output_.subspan(problem_.block_offset(index_, block),
                           problem_.weights());
  }

  std::string Name(const std::string& what) const {
    return "in fold " + std::to_string(index_) + ", " + what;
  }

  problem::CheckResult Gradient(const std::string& what, Block block,
                                std::span<const float> weights,
                                size_t begin) const {
    const auto found = Values(block);
    const std::vector<Bounded> expected =
        BatchGradient(problem_, weights, fold_, begin,
                      std::min(begin + problem_.batch, training_rows_));
    for (size_t i = 0; i < found.size(); ++i) {
      const auto [value, tolerance] = expected[i];
      if (!problem::Within(found[i], value, tolerance)) {
        return problem::Mismatch(Name(what), i, found[i], value, tolerance);
      }
    }
    return {};
  }

  const CrossValidation& problem_;
  const std::span<const float> output_;
  const size_t index_;
  const Fold fold_;
  const size_t training_rows_;
};

}  // namespace

problem::CheckResult CrossValidation::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  const bool overflowed =
      learning_rate >= kRateThatMayOverflow && !problem::AllFinite(output);
  double error = 0;
  double baseline = 0;
  std::map<std::string, double> metrics;
  for (size_t index = 0; index < folds; ++index) {
    const FoldCheck check(*this, output, index);
    problem::CheckResult verdict = check.FirstStep();
    if (verdict.verified() && overflowed) return problem::Overflowed();
    if (verdict.verified()) verdict = check.LastStep();
    if (verdict.verified()) verdict = check.Predictions();
    if (!verdict.verified()) return verdict;
    metrics["mae_fold" + std::to_string(index)] = check.Error() * target_scale;
    error += check.Error() / static_cast<double>(folds);
    baseline += check.BaselineError() / static_cast<double>(folds);
  }
  if (error > kBlownUpError) {
    return problem::BlownUp(error, "the target's standard deviation");
  }
  metrics["mae"] = error * target_scale;
  metrics["baseline_mae"] = baseline * target_scale;
  return {.metrics = metrics};
}

}  // namespace boardbench::mlp_kfold
