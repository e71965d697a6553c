#include "workloads/runner/sampler.h"

#include <algorithm>
#include <cmath>

#include "common/base/status_macros.h"

namespace boardbench::runner {
namespace {

constexpr size_t kMostSamples = 1'000'000;
constexpr uint64_t kLargestBatch = uint64_t{1} << 32;

// Later samples may be half as long, or noise would keep discarding them.
constexpr size_t kStrictSamples = 3;
// A long round in which the board speeds up must not lose its beginning.
constexpr Seconds kLatestRestart{2};

// Aims a little high, and does not trust a time that the clock barely resolves.
uint64_t LargerBatch(uint64_t batch, Seconds took, Seconds wanted) {
  const double growth = 1.2 * wanted / std::max(took, wanted / 100);
  return std::min(
      kLargestBatch,
      static_cast<uint64_t>(std::ceil(static_cast<double>(batch) * growth)));
}

}  // namespace

absl::StatusOr<Samples> TakeSamples(
    const v1::Sampling& plan, const Clock& clock,
    absl::FunctionRef<absl::Status(uint64_t count)> run) {
  const Seconds batch_time(plan.batch_s());
  Samples samples;
  // Filled, not just reserved, so that its pages are already mapped.
  samples.times.resize(std::clamp<size_t>(plan.max_samples(), 1, kMostSamples));
  size_t taken = 0;
  const Instant began = clock.Now();
  while (taken < samples.times.size()) {
    const Instant start = clock.Now();
    RETURN_IF_ERROR(run(samples.batch));
    const Instant end = clock.Now();

    const Seconds took = end - start;
    const bool too_short =
        taken < kStrictSamples
            ? took < batch_time
            : took < batch_time / 2 && end - began < kLatestRestart;
    if (too_short && samples.batch < kLargestBatch) {
      samples.batch = LargerBatch(samples.batch, took, batch_time);
      taken = 0;
      continue;
    }
    if (taken == 0) samples.started_at = start;
    samples.times[taken++] = took / static_cast<double>(samples.batch);
    if (end - began >= Seconds(plan.max_s()) ||
        (taken >= plan.min_samples() &&
         end - samples.started_at >= Seconds(plan.target_s()))) {
      break;
    }
  }
  samples.times.resize(taken);
  return samples;
}

}  // namespace boardbench::runner
