// The output's first `bytes` are those of `source`.
#ifndef BOARDBENCH_WORKLOADS_PROBES_TRANSFER_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_PROBES_TRANSFER_PROBLEM_H_

#include "workloads/problem/buffer.h"
#include "workloads/problem/problem.h"

namespace boardbench::transfer {

struct Transfer final : problem::Problem {
  explicit Transfer(const problem::ProblemParams& params);

  std::vector<std::span<const float>> Inputs() const override {
    return {source};
  }
  size_t OutputSize() const override { return source.size(); }
  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;

  const size_t bytes;
  const problem::Floats source;
};

}  // namespace boardbench::transfer

#endif  // BOARDBENCH_WORKLOADS_PROBES_TRANSFER_PROBLEM_H_
