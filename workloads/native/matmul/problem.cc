#include "workloads/native/matmul/problem.h"

namespace boardbench::matmul {

// Freivalds' check: c r = a (b r) for a random vector r, in n^2 operations.
//
// A sum of n terms of random sign gathers a rounding error whose standard
// deviation is below 0.41 u sqrt(n) times the terms' root sum of squares, in
// any order of summation. The tolerance is ten times that. In half precision,
// rounding the two inputs and the output adds a variance of at most u^2 times
// the squares, as much as six more terms would.
problem::CheckResult Matmul::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  const double roundoff = in_halves ? 0x1p-11 : problem::kRoundoff;
  const auto terms = static_cast<double>(in_halves ? n + 6 : n);
  // From 1 to 2 in size, so that no element escapes.
  problem::Floats r = problem::RandomFloats(n, 8);
  for (float& weight : r) weight += std::copysign(1.0F, weight);

  std::vector<double> br(n);
  std::vector<double> br_squares(n);
  for (size_t k = 0; k < n; ++k) {
    for (size_t j = 0; j < n; ++j) {
      const double term = double{b[k * n + j]} * r[j];
      br[k] += term;
      br_squares[k] += term * term;
    }
  }
  for (size_t i = 0; i < n; ++i) {
    double found = 0;
    double expected = 0;
    double squares = 0;
    for (size_t k = 0; k < n; ++k) {
      const double left = a[i * n + k];
      found += double{output[i * n + k]} * r[k];
      expected += left * br[k];
      squares += left * left * br_squares[k];
    }
    const double tolerance = 4.1 * roundoff * std::sqrt(terms * squares);
    if (!problem::Within(found, expected, tolerance)) {
      return problem::Mismatch("the checksum of row", i, found, expected,
                               tolerance);
    }
  }
  return {};
}

const bool kProblemRegistered = problem::RegisterProblem<Matmul>("matmul");

}  // namespace boardbench::matmul
