// The output is each of `starts` after `steps` multiply-adds.
//
// In fp32 and fp16 a step is x += x * rate. NEON's multiply-add overwrites its
// addend, so a chain that adds anything but itself would spend its time on
// moves. In int8 it is x += kActivation * kWeight, with x in 32 bits.
#ifndef BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_PROBLEM_H_

#include <cstdint>

#include "workloads/problem/buffer.h"
#include "workloads/problem/problem.h"

namespace boardbench::peak_flops {

enum class Dtype { kFp32, kFp16, kInt8 };

// Large enough for one step to show beside the rounding of the longest chain,
// and small enough for that chain to end far from underflow.
inline constexpr float kRate = -0.002F;
// A step adds from 0.75 to under 1.5 units in the last place, and so rounds to
// the very next half. Any other rate would lose a step among the roundings.
inline constexpr float kHalfRate = 0x3p-12F;
// The longest chain ends on a whole number that a float holds exactly.
inline constexpr int8_t kActivation = 37;
inline constexpr int8_t kWeight = -27;

struct Chains final : problem::Problem {
  explicit Chains(const problem::ProblemParams& params);

  std::vector<std::span<const float>> Inputs() const override {
    return {starts};
  }
  size_t OutputSize() const override { return starts.size(); }
  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;

  const Dtype dtype;
  const size_t steps;
  // The chain's own type holds each exactly.
  const problem::Floats starts;
};

}  // namespace boardbench::peak_flops

#endif  // BOARDBENCH_WORKLOADS_PROBES_PEAK_FLOPS_PROBLEM_H_
