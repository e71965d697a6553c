#include "workloads/probes/peak_flops/problem.h"

#include <cmath>

#include "workloads/problem/random.h"

namespace boardbench::peak_flops {
namespace {

// The halves from one power of two up to the next.
constexpr size_t kHalvesInOctave = 1024;
// The longest chain rises by 16 octaves from this one, and does not overflow.
constexpr double kLeastHalf = 0x1p-6;

double HalfAt(size_t place) {
  return std::ldexp(kLeastHalf * (kHalvesInOctave + place % kHalvesInOctave) /
                        kHalvesInOctave,
                    static_cast<int>(place / kHalvesInOctave));
}

size_t PlaceOfStart(double half) {
  return static_cast<size_t>((half / kLeastHalf - 1) * kHalvesInOctave);
}

problem::Floats StartsOf(Dtype dtype, size_t count) {
  problem::Floats starts = problem::RandomFloats(count, 5);
  if (dtype == Dtype::kFp32) return starts;
  for (float& start : starts) {
    const auto whole = static_cast<size_t>((start + 1.0) / 2 * kHalvesInOctave);
    start = static_cast<float>(dtype == Dtype::kFp16 ? HalfAt(whole) : whole);
  }
  return starts;
}

}  // namespace

Chains::Chains(const problem::ProblemParams& params)
    : dtype(params.Is("dtype", "int8")   ? Dtype::kInt8
            : params.Is("dtype", "fp16") ? Dtype::kFp16
                                         : Dtype::kFp32),
      steps(params.Size("steps")),
      starts(StartsOf(dtype, params.Size("n"))) {}

problem::CheckResult Chains::Check(
    std::span<const float> output,
    std::span<const double> /*reference*/) const {
  // In fp32 a whole chain is one factor. A step rounds its sum, and perhaps its
  // much smaller product. The other types are exact.
  const double step_error = problem::kRoundoff * (1 + 2 * std::abs(kRate));
  const double factor = std::pow(1.0 + kRate, steps);
  const double error =
      dtype == Dtype::kFp32 ? std::pow(1 + step_error, steps) - 1 : 0;
  const auto end_of = [&](double start) {
    if (dtype == Dtype::kFp32) return start * factor;
    if (dtype == Dtype::kFp16) return HalfAt(PlaceOfStart(start) + steps);
    return start + static_cast<double>(steps) * kActivation * kWeight;
  };
  for (size_t i = 0; i < starts.size(); ++i) {
    const double end = end_of(starts[i]);
    const double tolerance = std::abs(end) * error;
    if (!problem::Within(output[i], end, tolerance)) {
      return problem::Mismatch("the end of chain", i, output[i], end,
                               tolerance);
    }
  }
  return {};
}

const bool kProblemRegistered = problem::RegisterProblem<Chains>("peak_flops");

}  // namespace boardbench::peak_flops
