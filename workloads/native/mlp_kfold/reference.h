// The network in double precision, one row at a time. Beside each value it
// works out how far single precision may be from it.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_REFERENCE_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_REFERENCE_H_

#include <span>
#include <vector>

#include "workloads/native/mlp_kfold/problem.h"

namespace boardbench::mlp_kfold {

struct Bounded {
  double value = 0;
  double tolerance = 0;
};

Bounded Predict(const CrossValidation& problem, std::span<const float> weights,
                size_t row);

// Of the mean squared error over a fold's training rows from `begin` to `end`.
std::vector<Bounded> BatchGradient(const CrossValidation& problem,
                                   std::span<const float> weights, Fold fold,
                                   size_t begin, size_t end);

}  // namespace boardbench::mlp_kfold

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_REFERENCE_H_
