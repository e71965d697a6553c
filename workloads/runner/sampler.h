// Times an operation again and again.
#ifndef BOARDBENCH_WORKLOADS_RUNNER_SAMPLER_H_
#define BOARDBENCH_WORKLOADS_RUNNER_SAMPLER_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "proto/runner.pb.h"

namespace boardbench::runner {

struct Samples {
  // For one operation, in the order taken.
  std::vector<Seconds> times;
  // Operations per sample.
  uint64_t batch = 1;
  Instant started_at;
};

// `run(count)` does the operation `count` times. There is always a sample, and
// between two of them nothing happens but arithmetic.
//
// Sampling is its own calibration: it begins with batches of one, and starts
// over with larger ones whenever a sample comes out too short. So a slow
// operation is never run just to be sized up, and a cold or interrupted run
// cannot leave the batches too small.
absl::StatusOr<Samples> TakeSamples(
    const v1::Sampling& plan, const Clock& clock,
    absl::FunctionRef<absl::Status(uint64_t count)> run);

}  // namespace boardbench::runner

#endif  // BOARDBENCH_WORKLOADS_RUNNER_SAMPLER_H_
