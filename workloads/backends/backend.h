// What the runner needs from a way of doing the work.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_BACKEND_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_BACKEND_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "workloads/catalog/params.h"
#include "workloads/problem/problem.h"

namespace boardbench::backends {

// The error for a case that this device cannot run. Any other fails the case.
inline absl::Status Unsupported(const std::string& reason) {
  return absl::UnimplementedError(reason);
}

// The times of a round's phases, by name.
class Phases {
 public:
  explicit Phases(const Clock& clock) : clock_(clock) {}

  // Adds the time that `work` takes to `phase`, and returns its result.
  template <typename Work>
  auto Time(const std::string& phase, const Work& work) {
    const Instant start = clock_.Now();
    auto result = work();
    const Seconds elapsed = clock_.Now() - start;
    times_[phase] += elapsed;
    return result;
  }

  const std::map<std::string, Seconds>& times() const { return times_; }

 private:
  const Clock& clock_;
  std::map<std::string, Seconds> times_;
};

struct BackendResult {
  // Of the last operation. The back end owns it.
  std::span<const float> output;
  std::map<std::string, std::string> details;
  // From an accelerator: see Round.counters in proto/event.proto.
  std::map<std::string, double> counters;
};

// Serves one round. The methods are first called in this order, until one
// fails.
class Backend {
 public:
  virtual ~Backend() = default;

  // Opens the device. This is the `init` phase.
  virtual absl::Status Init(const catalog::Params& params) = 0;

  // Times those of `compile`, `setup` and `upload` that it has. `problem`
  // lives until Finish has returned.
  virtual absl::Status Prepare(const std::string& workload,
                               const problem::Problem& problem,
                               Phases& phases) = 0;

  // Does the operation `count` times and waits for it. Called many times, and
  // timed: it must not allocate or log.
  virtual absl::Status Run(uint64_t count) = 0;

  // Overwrites the output with NaN after the first run, so that only the
  // sampled runs can make it pass its check.
  virtual absl::Status SpoilOutput() = 0;

  // Times `download`, if it has that.
  virtual absl::StatusOr<BackendResult> Finish(Phases& phases) = 0;
};

}  // namespace boardbench::backends

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_BACKEND_H_
