#include <algorithm>

#include "workloads/native/linreg/problem.h"
#include "workloads/native/linreg/reference.h"

namespace boardbench::linreg {
namespace {

// An error this many times that of the untrained model is no slow start.
constexpr double kBlowUp = 10;

// Every round carries its metrics, and an event's size is limited.
constexpr size_t kMostReportedWeights = 1000;

std::vector<double> ReadBlock(const Regression& problem,
                              std::span<const float> output, Block block) {
  const auto values =
      output.subspan(block * problem.unknowns(), problem.unknowns());
  return {values.begin(), values.end()};
}

struct Residual {
  double value;
  // The sum of its terms' sizes, to which its rounding error is proportional.
  double magnitude;
};

Residual ResidualOf(const Regression& problem,
                    const std::vector<double>& weights, size_t i) {
  Residual residual{-problem.y[i], std::abs(problem.y[i])};
  for (size_t j = 0; j < weights.size(); ++j) {
    const double term = weights[j] * problem.Factor(i, j);
    residual.value += term;
    residual.magnitude += std::abs(term);
  }
  return residual;
}

double SquaredError(const Regression& problem,
                    const std::vector<double>& weights) {
  double sum = 0;
  for (size_t i = 0; i < problem.rows; ++i) {
    const double error = ResidualOf(problem, weights, i).value;
    sum += error * error;
  }
  return sum;
}

problem::CheckResult CheckLastGradient(const Regression& problem,
                                       std::span<const float> output) {
  const auto weights = ReadBlock(problem, output, kWeightsBeforeLastStep);
  const auto found = ReadBlock(problem, output, kLastGradient);
  std::vector<double> expected(weights.size());
  std::vector<double> magnitude(weights.size());
  for (size_t i = 0; i < problem.rows; ++i) {
    const Residual residual = ResidualOf(problem, weights, i);
    for (size_t j = 0; j < weights.size(); ++j) {
      expected[j] += 2 * problem.Factor(i, j) * residual.value;
      magnitude[j] += 2 * std::abs(problem.Factor(i, j)) * residual.magnitude;
    }
  }
  const auto roundings = static_cast<double>(
      weights.size() + std::min(problem.rows, kDeepestSum) + 4);
  for (size_t j = 0; j < weights.size(); ++j) {
    const double tolerance = roundings * problem::kRoundoff * magnitude[j];
    if (!problem::Within(found[j], expected[j], tolerance)) {
      return problem::Mismatch("the last gradient of weight", j, found[j],
                               expected[j], tolerance);
    }
  }
  return {};
}

problem::CheckResult CheckWeights(const Regression& problem,
                                  std::span<const float> output,
                                  const ReferenceRun& reference) {
  const auto weights = ReadBlock(problem, output, kWeights);
  const auto before = ReadBlock(problem, output, kWeightsBeforeLastStep);
  const auto mean = ReadBlock(problem, output, kMeanGradient);
  const auto square = ReadBlock(problem, output, kMeanSquare);
  const double rate = StepRate(problem, problem.steps);
  for (size_t j = 0; j < weights.size(); ++j) {
    const double move = rate * mean[j] / (std::sqrt(square[j]) + kEpsilon);
    const double tolerance =
        2 * problem::kRoundoff * (std::abs(before[j]) + 8 * std::abs(move));
    if (!problem::Within(weights[j], before[j] - move, tolerance)) {
      return problem::Mismatch("after the last step, weight", j, weights[j],
                               before[j] - move, tolerance);
    }
    if (!problem::Within(weights[j], reference.weight(j),
                         reference.tolerance())) {
      return problem::Mismatch("against training in double precision, weight",
                               j, weights[j], reference.weight(j),
                               reference.tolerance());
    }
  }
  return {};
}

// Sums of products of deviations from the mean.
struct Moments {
  double target = 0;
  double prediction = 0;
  double both = 0;
};

// By Welford's method, which gives exactly 0 for a constant.
Moments MomentsOf(const Regression& problem,
                  const std::vector<double>& weights) {
  Moments moments;
  double target_mean = 0;
  double prediction_mean = 0;
  for (size_t i = 0; i < problem.rows; ++i) {
    double prediction = 0;
    for (size_t j = 0; j < weights.size(); ++j) {
      prediction += weights[j] * problem.Factor(i, j);
    }
    const double target_off = problem.y[i] - target_mean;
    const double prediction_off = prediction - prediction_mean;
    target_mean += target_off / static_cast<double>(i + 1);
    prediction_mean += prediction_off / static_cast<double>(i + 1);
    moments.target += target_off * (problem.y[i] - target_mean);
    moments.prediction += prediction_off * (prediction - prediction_mean);
    moments.both += target_off * (prediction - prediction_mean);
  }
  return moments;
}

problem::CheckResult JudgeFit(const Regression& problem,
                              const std::vector<double>& weights) {
  const auto rows = static_cast<double>(problem.rows);
  const double error = SquaredError(problem, weights);
  // A model that starts right by luck must not count as blown up, so the
  // yardstick is also at least the error of predicting zero.
  const double untrained =
      std::max(SquaredError(problem, FirstWeights(problem)),
               SquaredError(problem, std::vector<double>(weights.size())));
  if (error > kBlowUp * kBlowUp * untrained) {
    return problem::BlownUp(std::sqrt(error / untrained),
                            "that of no training");
  }

  problem::CheckResult verdict;
  for (size_t j = 0; j < std::min(problem.features, kMostReportedWeights);
       ++j) {
    verdict.metrics["w" + std::to_string(j)] = weights[j];
  }
  verdict.metrics["b"] = weights.back();
  verdict.metrics["rms"] = std::sqrt(error / rows);
  const Moments moments = MomentsOf(problem, weights);
  // Neither is defined for a constant.
  if (moments.target > 0) {
    verdict.metrics["determination"] = 1 - error / moments.target;
  }
  if (moments.target > 0 && moments.prediction > 0) {
    verdict.metrics["r2"] =
        moments.both / moments.target * (moments.both / moments.prediction);
  }
  return verdict;
}

// Where the very first gradient is too large, no learning rate helps.
problem::CheckResult ExplainOverflow(const Regression& problem) {
  const double first_error =
      std::sqrt(SquaredError(problem, FirstWeights(problem)));
  // The target counts as the last column.
  std::vector<double> norms;
  for (size_t j = 0; j <= problem.features; ++j) {
    double squares = 0;
    for (size_t i = 0; i < problem.rows; ++i) {
      const double cell =
          j < problem.features ? problem.Factor(i, j) : problem.y[i];
      squares += cell * cell;
    }
    norms.push_back(std::sqrt(squares));
  }
  const double gradient =
      2 * first_error *
      std::max(*std::max_element(norms.begin(), norms.end() - 1),
               std::sqrt(problem.rows));
  if (gradient * gradient < std::numeric_limits<float>::max())
    return problem::Overflowed();
  const size_t largest =
      std::max_element(norms.begin(), norms.end()) - norms.begin();
  return {
      .kind = problem::CheckResult::kDiverged,
      .reason =
          "training diverged at its first step: the values of " +
          (largest < problem.features ? "feature " + std::to_string(largest + 1)
                                      : "the target") +
          " are too large for single precision; scale that column down"};
}

}  // namespace

problem::CheckResult Regression::Check(
    std::span<const float> output, std::span<const double> reference) const {
  const ReferenceRun run(reference);
  // Where the reference stays far from overflow, a NaN is a wrong result.
  constexpr double kNearOverflow = 1e30;
  if (!problem::AllFinite(output) &&
      (run.peak_square() > kNearOverflow || learning_rate > kNearOverflow ||
       !problem::AllFinite(x) || !problem::AllFinite(y))) {
    return ExplainOverflow(*this);
  }
  problem::CheckResult verdict = CheckLastGradient(*this, output);
  if (verdict.verified()) verdict = CheckWeights(*this, output, run);
  if (!verdict.verified()) return verdict;
  return JudgeFit(*this, ReadBlock(*this, output, kWeights));
}

}  // namespace boardbench::linreg
