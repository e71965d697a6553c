// The inputs of a workload that combines two arrays of `n` floats into a third.
#ifndef BOARDBENCH_WORKLOADS_PROBLEM_ARRAY_PAIR_H_
#define BOARDBENCH_WORKLOADS_PROBLEM_ARRAY_PAIR_H_

#include "workloads/problem/problem.h"
#include "workloads/problem/random.h"

namespace boardbench::problem {

struct ArrayPairProblem : Problem {
  ArrayPairProblem(size_t n, uint32_t a_seed, uint32_t b_seed)
      : a(RandomFloats(n, a_seed)), b(RandomFloats(n, b_seed)) {}

  std::vector<std::span<const float>> Inputs() const override { return {a, b}; }
  size_t OutputSize() const override { return a.size(); }

  const Floats a;
  const Floats b;
};

}  // namespace boardbench::problem

#endif  // BOARDBENCH_WORKLOADS_PROBLEM_ARRAY_PAIR_H_
