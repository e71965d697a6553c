// The output is a + b.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_PROBLEM_H_

#include "workloads/problem/array_pair.h"

namespace boardbench::vector_add {

struct VectorAdd final : problem::ArrayPairProblem {
  explicit VectorAdd(const problem::ProblemParams& params)
      : ArrayPairProblem(params.Size("n"), 1, 2) {}

  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;
};

}  // namespace boardbench::vector_add

#endif  // BOARDBENCH_WORKLOADS_NATIVE_VECTOR_ADD_PROBLEM_H_
