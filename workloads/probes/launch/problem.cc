#include "workloads/probes/launch/problem.h"

#include <algorithm>

namespace boardbench::launch {

problem::CheckResult Launches::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  const auto read = [&](Count count) {
    return output[2 * count] + double{kBase} * output[2 * count + 1];
  };
  const double expected = std::max(read(kAsked), 1.0);
  if (read(kRan) == expected) return {};
  return problem::Mismatch("the count of launches in counter", 0, read(kRan),
                           expected, 0);
}

const bool kProblemRegistered = problem::RegisterProblem<Launches>("launch");

}  // namespace boardbench::launch
