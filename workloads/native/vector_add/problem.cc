#include "workloads/native/vector_add/problem.h"

namespace boardbench::vector_add {

// The inputs are multiples of 2^-23 below 1, so their sums are exact.
problem::CheckResult VectorAdd::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  for (size_t i = 0; i < a.size(); ++i) {
    const double sum = double{a[i]} + b[i];
    if (output[i] != sum)
      return problem::Mismatch("element", i, output[i], sum, 0);
  }
  return {};
}

const bool kProblemRegistered =
    problem::RegisterProblem<VectorAdd>("vector_add");

}  // namespace boardbench::vector_add
