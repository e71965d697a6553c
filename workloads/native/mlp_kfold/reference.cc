#include "workloads/native/mlp_kfold/reference.h"

#include <algorithm>
#include <array>

// Worst-case bounds grow by the sum of a layer's weights at every layer, and
// would soon pass anything. So the errors of different units count as
// independent and add in squares, and a tolerance is eight standard deviations.

namespace boardbench::mlp_kfold {
namespace {

using Units = std::vector<Bounded>;

// A sum of products, each of an uncertain value and an exact weight.
class Sum {
 public:
  void Add(const Bounded& input, double weight) {
    const double term = input.value * weight;
    const double inherited = input.tolerance * weight;
    value_ += term;
    magnitude_ += std::abs(term);
    inherited_squares_ += inherited * inherited;
  }

  // Each rounding is uniform within u times a partial sum, which is no larger
  // than the magnitude.
  Bounded Total(size_t terms) const {
    const double each = 8 * problem::kRoundoff * magnitude_;
    return {value_,
            std::sqrt(inherited_squares_ +
                      each * each * static_cast<double>(terms + 1) / 3)};
  }

 private:
  double value_ = 0;
  double magnitude_ = 0;
  double inherited_squares_ = 0;
};

Bounded Relu(const Bounded& unit) {
  return {std::max(unit.value, 0.0),
          unit.value < -unit.tolerance ? 0 : unit.tolerance};
}

// Single precision may put a unit that is close to 0 on the other side of it.
Bounded ThroughRelu(const Bounded& slope, const Bounded& unit) {
  const double value = unit.value > 0 ? slope.value : 0;
  if (std::abs(unit.value) < unit.tolerance) {
    return {value, slope.tolerance + 4 * std::abs(slope.value)};
  }
  return {value, unit.value > 0 ? slope.tolerance : 0};
}

struct Pass {
  std::array<Units, kLayers> inputs;
  // Before the ReLU.
  std::array<Units, kLayers> outputs;
};

Pass Forward(const CrossValidation& problem, std::span<const float> weights,
             size_t row) {
  Pass pass;
  for (size_t j = 0; j < problem.features; ++j) {
    pass.inputs[0].push_back({problem.x[row * problem.features + j], 0});
  }
  for (size_t l = 0; l < kLayers; ++l) {
    const Layer& layer = problem.layers[l];
    std::vector<Sum> sums(layer.outputs);
    for (size_t i = 0; i <= layer.inputs; ++i) {
      const Bounded input =
          i < layer.inputs ? pass.inputs[l][i] : Bounded{1, 0};
      if (input.value == 0 && input.tolerance == 0) continue;
      const float* from_input = &weights[layer.offset + i * layer.outputs];
      for (size_t j = 0; j < layer.outputs; ++j)
        sums[j].Add(input, from_input[j]);
    }
    for (const Sum& sum : sums) {
      pass.outputs[l].push_back(sum.Total(layer.inputs + 1));
      if (l + 1 < kLayers) {
        pass.inputs[l + 1].push_back(Relu(pass.outputs[l].back()));
      }
    }
  }
  return pass;
}

// Rows may be alike, and then so are their errors: over a batch they add up.
void AddRow(const Layer& layer, const Units& inputs, const Units& slopes,
            double batch, Units& gradient) {
  for (size_t i = 0; i <= layer.inputs; ++i) {
    const Bounded input = i < layer.inputs ? inputs[i] : Bounded{1, 0};
    for (size_t j = 0; j < layer.outputs; ++j) {
      const Bounded& slope = slopes[j];
      const double term = input.value * slope.value;
      Bounded& sum = gradient[layer.offset + i * layer.outputs + j];
      sum.value += term;
      sum.tolerance +=
          (std::abs(input.value) + input.tolerance) * slope.tolerance +
          input.tolerance * std::abs(slope.value) +
          (batch + 1) * problem::kRoundoff * std::abs(term);
    }
  }
}

}  // namespace

Bounded Predict(const CrossValidation& problem, std::span<const float> weights,
                size_t row) {
  return Forward(problem, weights, row).outputs.back()[0];
}

Units BatchGradient(const CrossValidation& problem,
                    std::span<const float> weights, Fold fold, size_t begin,
                    size_t end) {
  const auto batch = static_cast<double>(end - begin);
  Units gradient(problem.weights());
  for (size_t index = begin; index < end; ++index) {
    const size_t row = fold.TrainingRow(index);
    const Pass pass = Forward(problem, weights, row);
    Sum error;
    error.Add(pass.outputs.back()[0], 2 / batch);
    error.Add({problem.y[row], 0}, -2 / batch);
    Units slopes = {error.Total(2)};
    for (size_t l = kLayers - 1;; --l) {
      const Layer& layer = problem.layers[l];
      AddRow(layer, pass.inputs[l], slopes, batch, gradient);
      if (l == 0) break;
      Units earlier(layer.inputs);
      for (size_t i = 0; i < layer.inputs; ++i) {
        Sum sum;
        for (size_t j = 0; j < layer.outputs; ++j) {
          sum.Add(slopes[j], weights[layer.offset + i * layer.outputs + j]);
        }
        earlier[i] =
            ThroughRelu(sum.Total(layer.outputs), pass.outputs[l - 1][i]);
      }
      slopes = std::move(earlier);
    }
  }
  return gradient;
}

}  // namespace boardbench::mlp_kfold
