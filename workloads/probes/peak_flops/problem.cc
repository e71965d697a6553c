#include "workloads/probes/peak_flops/problem.h"

#include "workloads/problem/random.h"

namespace boardbench::peak_flops {

Chains::Chains(const problem::ProblemParams& params)
    : steps(params.Size("steps")),
      starts(problem::RandomFloats(params.Size("n"), 5)) {}

// A whole chain is one map, x * factor + term.
problem::CheckResult Chains::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  double factor = 1;
  double term = 0;
  double tolerance = 0;
  for (size_t step = 0; step < steps; ++step) {
    factor *= kFactor;
    term = term * kFactor + kTerm;
    // Up to two roundings of a value no larger than factor + term.
    tolerance += 2 * problem::kRoundoff * (factor + term);
  }
  for (size_t i = 0; i < starts.size(); ++i) {
    const double end = starts[i] * factor + term;
    if (!problem::Within(output[i], end, tolerance)) {
      return problem::Mismatch("the end of chain", i, output[i], end,
                               tolerance);
    }
  }
  return {};
}

const bool kProblemRegistered = problem::RegisterProblem<Chains>("peak_flops");

}  // namespace boardbench::peak_flops
