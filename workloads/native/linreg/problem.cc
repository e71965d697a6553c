#include "workloads/native/linreg/problem.h"

#include <utility>

#include "workloads/catalog/dataset.h"
#include "workloads/problem/random.h"

namespace boardbench::linreg {
namespace {

catalog::Dataset NoisyLine(size_t rows, size_t features) {
  problem::Random random(456);
  catalog::Dataset table{.features = features,
                         .x = std::vector<double>(rows * features),
                         .y = std::vector<double>(rows)};
  for (double& value : table.x) value = random.Uniform();
  for (size_t i = 0; i < rows; ++i) {
    double sum = 0;
    for (size_t j = 0; j < features; ++j) sum += table.x[i * features + j];
    table.y[i] = 5 * sum + 2 + 0.1 * random.Normal();
  }
  return table;
}

}  // namespace

Regression::Regression(const problem::ProblemParams& params)
    : rows(params.Size("rows")),
      features(params.Size("features")),
      steps(params.Size("steps")),
      learning_rate(params.Real("learning_rate")),
      x(rows * features),
      y(rows) {
  const catalog::Dataset table =
      params.data ? std::move(*params.data) : NoisyLine(rows, features);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < features; ++j) {
      x[j * rows + i] = static_cast<float>(table.x[i * features + j]);
    }
    y[i] = static_cast<float>(table.y[i]);
  }
}

const bool kProblemRegistered = problem::RegisterProblem<Regression>("linreg");

}  // namespace boardbench::linreg
