#include "workloads/native/mlp_kfold/problem.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "workloads/catalog/dataset.h"
#include "workloads/problem/random.h"

namespace boardbench::mlp_kfold {
namespace {

std::array<Layer, kLayers> LayOut(size_t features, size_t width) {
  std::array<Layer, kLayers> layers;
  for (size_t i = 0; i < kLayers; ++i) {
    layers[i] = {.inputs = i == 0 ? features : width,
                 .outputs = i + 1 == kLayers ? 1 : width,
                 .offset = i == 0 ? 0 : layers[i - 1].end()};
  }
  return layers;
}

// A plane with a fold in it, so that no linear model fits, and some noise.
catalog::Dataset FoldedPlane(size_t rows, size_t features) {
  problem::Random random(264);
  catalog::Dataset table{.features = features,
                         .x = std::vector<double>(rows * features),
                         .y = std::vector<double>(rows)};
  for (size_t i = 0; i < rows; ++i) {
    double* row = &table.x[i * features];
    for (size_t j = 0; j < features; ++j) {
      row[j] = random.Normal();
      table.y[i] += (j % 2 == 0 ? 2 : -2) * row[j] / static_cast<double>(j + 1);
    }
    table.y[i] += std::abs(row[0]) + 0.1 * random.Normal();
  }
  return table;
}

// Gives a column mean 0 and standard deviation 1, and returns the deviation
// that it had. A constant column becomes 0.
double Standardise(double* column, size_t rows, size_t stride) {
  const auto cell = [&](size_t i) -> double& { return column[i * stride]; };
  // Dividing by the largest value first keeps the squares from overflowing, and
  // makes a constant column's mean exact.
  double largest = 0;
  for (size_t i = 0; i < rows; ++i)
    largest = std::max(largest, std::abs(cell(i)));
  if (largest == 0) return 0;
  double sum = 0;
  for (size_t i = 0; i < rows; ++i) sum += cell(i) /= largest;
  double squares = 0;
  for (size_t i = 0; i < rows; ++i) {
    cell(i) -= sum / static_cast<double>(rows);
    squares += cell(i) * cell(i);
  }
  if (squares == 0) return 0;
  const double deviation = std::sqrt(squares / static_cast<double>(rows));
  for (size_t i = 0; i < rows; ++i) cell(i) /= deviation;
  return deviation * largest;
}

// Tables are often sorted, which would make each fold unlike the rest.
// std::shuffle differs between libraries.
std::vector<size_t> ShuffledRows(size_t rows) {
  problem::Random random(4);
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = rows; i > 1; --i) {
    const double pick = random.Uniform() * static_cast<double>(i);
    std::swap(order[i - 1], order[static_cast<size_t>(pick)]);
  }
  return order;
}

// Glorot's uniform weights, and biases of 0.
problem::Floats FirstWeights(const std::array<Layer, kLayers>& layers) {
  problem::Floats weights = problem::RandomFloats(layers.back().end(), 10);
  for (const Layer& layer : layers) {
    const float limit =
        std::sqrt(6 / static_cast<float>(layer.inputs + layer.outputs));
    for (size_t i = layer.offset; i < layer.end(); ++i) {
      weights[i] = i < layer.biases() ? weights[i] * limit : 0;
    }
  }
  return weights;
}

}  // namespace

CrossValidation::CrossValidation(const problem::ProblemParams& params)
    : rows(params.Size("rows")),
      features(params.Size("features")),
      width(params.Size("width")),
      folds(params.Size("folds")),
      batch(std::min(params.Size("batch"), rows)),
      epochs(params.Size("epochs")),
      learning_rate(params.Real("learning_rate")),
      layers(LayOut(features, width)),
      x(rows * features),
      y(rows),
      first_weights(FirstWeights(layers)) {
  catalog::Dataset table =
      params.data ? std::move(*params.data) : FoldedPlane(rows, features);
  for (size_t j = 0; j < features; ++j)
    Standardise(&table.x[j], rows, features);
  target_scale = Standardise(table.y.data(), rows, 1);
  const std::vector<size_t> order = ShuffledRows(rows);
  for (size_t i = 0; i < rows; ++i) {
    std::copy_n(&table.x[order[i] * features], features, &x[i * features]);
    y[i] = static_cast<float>(table.y[order[i]]);
  }
}

const bool kProblemRegistered =
    problem::RegisterProblem<CrossValidation>("mlp_kfold");

}  // namespace boardbench::mlp_kfold
