#include "workloads/probes/bandwidth/problem.h"

namespace boardbench::bandwidth {

problem::CheckResult Triad::Check(std::span<const float> output,
                                  std::span<const double> /*reference*/) const {
  for (size_t i = 0; i < a.size(); ++i) {
    const double product = double{kScale} * b[i];
    const double expected = a[i] + product;
    // Two roundings, where the multiply and the add are not fused.
    const double tolerance =
        2 * problem::kRoundoff * (std::abs(a[i]) + std::abs(product));
    if (!problem::Within(output[i], expected, tolerance)) {
      return problem::Mismatch("element", i, output[i], expected, tolerance);
    }
  }
  return {};
}

const bool kProblemRegistered = problem::RegisterProblem<Triad>("bandwidth");

}  // namespace boardbench::bandwidth
