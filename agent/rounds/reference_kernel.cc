#include "agent/rounds/reference_kernel.h"

#include <algorithm>
#include <array>
#include <variant>

#include "common/stats/interval.h"

namespace boardbench::rounds {
namespace {

constexpr Seconds kAllowancePerRound{0.001};
// After enough rounds for an interval, short ones allow only a share of their
// own time.
constexpr int kRoundsOnFullAllowance = 6;
constexpr double kShareOfRound = 0.02;
// Their median is proof against a cold first pass and an interrupt.
constexpr int kPasses = 5;
// An agent that was stopped during the kernel must not go without it for long.
constexpr Seconds kMostDebt{0.05};

constexpr int kSide = 32;
constexpr int kProductsPerPass = 32;

// The compiler must take the memory to be read and written here.
void Touch(float* memory) { asm volatile("" : : "r"(memory) : "memory"); }

}  // namespace

// Many independent operations, as in real work: a chain of dependent ones would
// not notice a neighbour on the same core.
void RunReferenceKernel() {
  alignas(64) float a[kSide * kSide];
  alignas(64) float b[kSide * kSide];
  alignas(64) float c[kSide * kSide] = {};
  std::fill_n(a, kSide * kSide, 0.5F);
  std::fill_n(b, kSide * kSide, 0.25F);
  for (int product = 0; product < kProductsPerPass; ++product) {
    Touch(a);
    Touch(b);
    for (int i = 0; i < kSide; ++i) {
      for (int k = 0; k < kSide; ++k) {
        for (int j = 0; j < kSide; ++j)
          c[i * kSide + j] += a[i * kSide + k] * b[k * kSide + j];
      }
    }
    Touch(c);
  }
}

Seconds ReferencedRounds::TimeKernel() {
  std::array<double, kPasses> passes{};
  for (double& pass : passes) {
    const Instant begin = clock_.Now();
    kernel_();
    pass = Seconds(clock_.Now() - begin).count();
    debt_ = std::min(debt_ + Seconds(pass), kMostDebt);
  }
  return Seconds(stats::Median(passes));
}

RoundResult ReferencedRounds::Run(const v1::Case& job_case,
                                  const os::Path& cache_dir,
                                  const process::Interrupt& interrupt) {
  const Seconds allowance =
      rounds_run_++ < kRoundsOnFullAllowance
          ? kAllowancePerRound
          : std::min(kAllowancePerRound, kShareOfRound * last_round_);
  const Seconds reference = debt_ < allowance ? TimeKernel() : Seconds{};
  debt_ = std::max(debt_ - allowance, Seconds{});
  const Instant begin = clock_.Now();
  RoundResult result = rounds_.Run(job_case, cache_dir, interrupt);
  last_round_ = clock_.Now() - begin;
  auto* round = std::get_if<v1::Round>(&result);
  if (round != nullptr && reference > Seconds{})
    round->set_reference_kernel_s(reference.count());
  return result;
}

absl::Status ReferencedRounds::EndJob() {
  debt_ = {};
  rounds_run_ = 0;
  return rounds_.EndJob();
}

}  // namespace boardbench::rounds
