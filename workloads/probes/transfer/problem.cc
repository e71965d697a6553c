#include "workloads/probes/transfer/problem.h"

#include <algorithm>
#include <cstring>

#include "workloads/problem/random.h"

namespace boardbench::transfer {

Transfer::Transfer(const problem::ProblemParams& params)
    : bytes(params.Size("bytes")),
      source(problem::RandomFloats((bytes + sizeof(float) - 1) / sizeof(float),
                                   11)) {}

problem::CheckResult Transfer::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  const auto* found = reinterpret_cast<const unsigned char*>(output.data());
  const auto* sent = reinterpret_cast<const unsigned char*>(source.data());
  if (std::memcmp(found, sent, bytes) == 0) return {};
  const size_t i = std::mismatch(found, found + bytes, sent).first - found;
  return problem::Mismatch("byte", i, found[i], sent[i], 0);
}

const bool kProblemRegistered = problem::RegisterProblem<Transfer>("transfer");

}  // namespace boardbench::transfer
