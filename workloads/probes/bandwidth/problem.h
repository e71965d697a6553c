// The output is a + kScale * b, the STREAM triad.
#ifndef BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_PROBLEM_H_

#include "workloads/problem/array_pair.h"

namespace boardbench::bandwidth {

inline constexpr float kScale = 3;

struct Triad final : problem::ArrayPairProblem {
  explicit Triad(const problem::ProblemParams& params)
      : ArrayPairProblem(params.Size("n"), 3, 4) {}

  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;
};

}  // namespace boardbench::bandwidth

#endif  // BOARDBENCH_WORKLOADS_PROBES_BANDWIDTH_PROBLEM_H_
