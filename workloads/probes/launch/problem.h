// Launches kernels that do nothing but count themselves.
#ifndef BOARDBENCH_WORKLOADS_PROBES_LAUNCH_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_PROBES_LAUNCH_PROBLEM_H_

#include <cstdint>

#include "workloads/problem/problem.h"

namespace boardbench::launch {

// The output is two counts, each as its low and then its high digit.
enum Count : size_t { kAsked, kRan, kCounts };

// A float holds a digit exactly.
inline constexpr uint64_t kBase = uint64_t{1} << 24;

struct Launches final : problem::Problem {
  explicit Launches(const problem::ProblemParams& /*params*/) {}

  std::vector<std::span<const float>> Inputs() const override { return {}; }
  size_t OutputSize() const override { return 2 * kCounts; }
  problem::CheckResult Check(std::span<const float> output,
                             std::span<const double> reference) const override;
};

}  // namespace boardbench::launch

#endif  // BOARDBENCH_WORKLOADS_PROBES_LAUNCH_PROBLEM_H_
