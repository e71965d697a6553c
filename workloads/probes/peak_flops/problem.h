// The output is each of `starts` after `steps` times x = x * kFactor + kTerm.
#ifndef BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_PROBLEM_H_

#include "workloads/problem/buffer.h"
#include "workloads/problem/problem.h"

namespace boardbench::peak_flops {

// So near 1 that a chain's end still shows its start and its length.
inline constexpr float kFactor = 1 - 0x1p-14F;
inline constexpr float kTerm = 0x1p-10F;

struct Chains final : problem::Problem {
  explicit Chains(const problem::ProblemParams& params);

  std::vector<std::span<const float>> Inputs() const override {
    return {starts};
  }
  size_t OutputSize() const override { return starts.size(); }
  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;

  const size_t steps;
  const problem::Floats starts;
};

}  // namespace boardbench::peak_flops

#endif  // BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_PROBLEM_H_
