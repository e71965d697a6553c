#include "workloads/native/linreg/reference.h"

#include <algorithm>
#include <numeric>

#include "workloads/problem/random.h"

namespace boardbench::linreg {
namespace {

// The gradient of the summed squared error. For a tall table it comes from the
// Gram matrix, so a step costs nothing per row.
class Gradient {
 public:
  explicit Gradient(const Regression& problem)
      : problem_(problem), size_(problem.unknowns()), norms_(size_ + 1) {
    for (size_t j = 0; j <= size_; ++j) norms_[j] = std::sqrt(ColumnDot(j, j));
    if (size_ > problem.rows || size_ > problem.steps) return;
    gram_.resize(size_ * (size_ + 1));
    for (size_t j = 0; j < size_; ++j) {
      for (size_t k = 0; k <= size_; ++k) {
        gram_[j * (size_ + 1) + k] =
            k < j ? gram_[k * (size_ + 1) + j] : ColumnDot(j, k);
      }
    }
  }

  void At(const std::vector<double>& weights, std::vector<double>& out) const {
    if (gram_.empty()) return FromRows(weights, out);
    for (size_t j = 0; j < size_; ++j) {
      const double* row = &gram_[j * (size_ + 1)];
      out[j] = 2 * std::inner_product(weights.begin(), weights.end(), row,
                                      -row[size_]);
    }
  }

  // Adds about as much error as single precision could, in the given
  // directions.
  void Disturb(const std::vector<double>& weights, std::span<const float> signs,
               std::vector<double>& gradient) const {
    double magnitude = norms_[size_];
    for (size_t j = 0; j < size_; ++j) {
      magnitude += norms_[j] * std::abs(weights[j]);
    }
    for (size_t j = 0; j < size_; ++j) {
      gradient[j] += std::copysign(
          2 * problem::kRoundoff * norms_[j] * magnitude, signs[j]);
    }
  }

 private:
  // The target counts as the last column.
  double ColumnDot(size_t j, size_t k) const {
    const auto cell = [&](size_t i, size_t column) -> double {
      return column < size_ ? problem_.Factor(i, column) : problem_.y[i];
    };
    double sum = 0;
    for (size_t i = 0; i < problem_.rows; ++i) sum += cell(i, j) * cell(i, k);
    return sum;
  }

  void FromRows(const std::vector<double>& weights,
                std::vector<double>& out) const {
    // Column by column, as the table is stored.
    const size_t rows = problem_.rows;
    std::vector<double> errors(rows);
    for (size_t i = 0; i < rows; ++i)
      errors[i] = weights.back() - problem_.y[i];
    for (size_t j = 0; j < problem_.features; ++j) {
      const float* column = problem_.x.data() + j * rows;
      for (size_t i = 0; i < rows; ++i) errors[i] += weights[j] * column[i];
    }
    for (size_t j = 0; j < problem_.features; ++j) {
      out[j] = 2 * std::transform_reduce(errors.begin(), errors.end(),
                                         problem_.x.data() + j * rows, 0.0);
    }
    out.back() = 2 * std::reduce(errors.begin(), errors.end());
  }

  const Regression& problem_;
  const size_t size_;
  std::vector<double> norms_;
  std::vector<double> gram_;
};

struct Adam {
  explicit Adam(const Regression& problem)
      : weights(FirstWeights(problem)),
        mean(weights.size()),
        square(weights.size()) {}

  void Step(const std::vector<double>& gradient, double rate) {
    for (size_t j = 0; j < weights.size(); ++j) {
      mean[j] = kBeta1 * mean[j] + (1.0 - kBeta1) * gradient[j];
      square[j] =
          kBeta2 * square[j] + (1.0 - kBeta2) * gradient[j] * gradient[j];
      weights[j] -= rate * mean[j] / (std::sqrt(square[j]) + kEpsilon);
    }
  }

  std::vector<double> weights;
  std::vector<double> mean;
  std::vector<double> square;
};

}  // namespace

std::vector<double> FirstWeights(const Regression& problem) {
  std::vector<double> weights(problem.unknowns(), kFirstWeight);
  weights.back() = kFirstBias;
  return weights;
}

double StepRate(const Regression& problem, size_t step) {
  const auto power = static_cast<double>(step);
  return problem.learning_rate *
         std::sqrt(1 - std::pow(double{kBeta2}, power)) /
         (1 - std::pow(double{kBeta1}, power));
}

size_t Regression::ReferenceSize() const { return 2 + unknowns(); }

// Near the optimum Adam is chaotic, so how much rounding matters depends on the
// data. Two more runs measure it: their gradients are disturbed, one steadily
// and one at random, and their weights are rounded. The tolerance is a multiple
// of the furthest that they ever stray, plus the most that rounding the weights
// at every step can add up to.
std::vector<double> Regression::Reference() const {
  constexpr double kMargin = 16;
  constexpr size_t kSignOffsets = 4096;
  const Gradient gradient(*this);
  const problem::Floats signs =
      problem::RandomFloats(unknowns() + kSignOffsets, 9);
  problem::Random random(9);
  Adam exact(*this);
  Adam disturbed[] = {exact, exact};
  std::vector<double> slope(unknowns());
  double peak_square = 0;
  double strayed = 0;
  double rounding = 0;
  for (size_t step = 1; step <= steps; ++step) {
    const double rate = StepRate(*this, step);
    gradient.At(exact.weights, slope);
    exact.Step(slope, rate);
    double largest = 0;
    for (size_t j = 0; j < unknowns(); ++j) {
      peak_square = std::max(peak_square, slope[j] * slope[j]);
      largest = std::max(largest, std::abs(exact.weights[j]));
    }
    rounding += problem::kRoundoff * (largest + kMargin * rate);

    size_t offset = 0;
    for (Adam& run : disturbed) {
      gradient.At(run.weights, slope);
      gradient.Disturb(run.weights, std::span(signs).subspan(offset), slope);
      run.Step(slope, rate);
      for (size_t j = 0; j < unknowns(); ++j) {
        run.weights[j] = static_cast<float>(run.weights[j]);
        strayed =
            std::max(strayed, std::abs(run.weights[j] - exact.weights[j]));
      }
      offset = static_cast<size_t>(random.Uniform() * kSignOffsets);
    }
  }
  std::vector<double> values = {peak_square, kMargin * strayed + rounding};
  values.insert(values.end(), exact.weights.begin(), exact.weights.end());
  return values;
}

}  // namespace boardbench::linreg
