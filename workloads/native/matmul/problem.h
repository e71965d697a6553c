// The output is the matrix product a * b. All are n by n, row after row.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_MATMUL_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MATMUL_PROBLEM_H_

#include "workloads/problem/array_pair.h"

namespace boardbench::matmul {

struct Matmul final : problem::ArrayPairProblem {
  explicit Matmul(const problem::ProblemParams& params)
      : ArrayPairProblem(params.Size("n") * params.Size("n"), 6, 7),
        n(params.Size("n")),
        in_halves(params.Is("dtype", "fp16")) {}

  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;

  const size_t n;
  // The inputs are rounded to half precision, and may be summed in it.
  const bool in_halves;
};

}  // namespace boardbench::matmul

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MATMUL_PROBLEM_H_
