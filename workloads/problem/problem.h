// The part of a workload that every back end shares: its inputs, and the check
// of its output.
#ifndef BOARDBENCH_WORKLOADS_PROBLEM_PROBLEM_H_
#define BOARDBENCH_WORKLOADS_PROBLEM_PROBLEM_H_

#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "workloads/catalog/dataset.h"

namespace boardbench::problem {

struct ProblemParams {
  // The numeric parameters that decide what is computed, all valid.
  std::map<std::string, double> numbers;
  // The user's table, if there is one. The problem may move from it.
  catalog::Dataset* data = nullptr;
  // Those that are words, such as "dtype": "fp16".
  std::map<std::string, std::string> words;

  bool Is(const std::string& name, const std::string& word) const {
    return words.contains(name) && words.at(name) == word;
  }
  double Real(const std::string& name) const { return numbers.at(name); }
  size_t Size(const std::string& name) const {
    return static_cast<size_t>(Real(name));
  }
};

struct CheckResult {
  enum Kind { kVerified, kWrong, kDiverged };

  Kind kind = kVerified;
  std::string reason;
  std::map<std::string, double> metrics;

  bool verified() const { return kind == kVerified; }
};

class Problem {
 public:
  virtual ~Problem() = default;

  // Every input, in the order in which they are digested.
  virtual std::vector<std::span<const float>> Inputs() const = 0;

  // An output is this many floats. Each workload's header gives their layout.
  virtual size_t OutputSize() const = 0;

  // What Check needs that is too costly to compute in every round. It follows
  // from the parameters and the inputs alone.
  virtual size_t ReferenceSize() const { return 0; }
  virtual std::vector<double> Reference() const { return {}; }

  // Shares no arithmetic with any back end, and works in double precision.
  virtual CheckResult Check(std::span<const float> output,
                            std::span<const double> reference) const = 0;
};

using ProblemFactory = std::unique_ptr<Problem> (*)(const ProblemParams&);

// By workload.
std::map<std::string, ProblemFactory>& ProblemFactories();

// Call from a namespace-scope initializer in the workload's problem.cc.
template <typename P>
bool RegisterProblem(const std::string& workload) {
  const ProblemFactory make =
      [](const ProblemParams& params) -> std::unique_ptr<Problem> {
    return std::make_unique<P>(params);
  };
  return ProblemFactories().emplace(workload, make).second;
}

// Makes the inputs of a registered workload. May throw std::bad_alloc.
std::unique_ptr<Problem> MakeProblem(const std::string& workload,
                                     const ProblemParams& params);

// The largest relative error of one operation in single precision.
inline constexpr double kRoundoff = 0x1p-24;

// False for NaN. Kernels may flush subnormal numbers to zero, and an optimizer
// then divides what was lost by its epsilon: hence the floor.
inline bool Within(double found, double expected, double tolerance) {
  return std::abs(found - expected) <= tolerance + 0x1p-80;
}

bool AllFinite(std::span<const float> values);

// "<what> <index> is <found>, but should be <expected> within <tolerance>".
CheckResult Mismatch(const std::string& what, size_t index, double found,
                     double expected, double tolerance);

// Training that overflowed, or whose error ended `growth` times too large.
CheckResult Overflowed();
CheckResult BlownUp(double growth, const std::string& compared_with);

}  // namespace boardbench::problem

#endif  // BOARDBENCH_WORKLOADS_PROBLEM_PROBLEM_H_
