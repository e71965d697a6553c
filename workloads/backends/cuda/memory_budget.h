// Adds up what a task allocates, so that a case which does not fit is declined
// before the board swaps.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_MEMORY_BUDGET_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_MEMORY_BUDGET_H_

#include <optional>

#include "absl/status/status.h"

namespace boardbench::cuda {

class MemoryBudget {
 public:
  // What is free now, in bytes. A GPU that shares the host's memory has no
  // figure of its own; nor has a host whose memory cannot be read.
  struct Free {
    std::optional<double> host;
    std::optional<double> gpu;
  };

  MemoryBudget() = default;
  explicit MemoryBudget(const Free& free) : free_(free) {}

  // False once anything has not fitted. It goes on counting, so that status()
  // can give the whole need.
  bool TakeFromHost(double bytes);
  bool TakeFromGpu(double bytes);

  // Unsupported, with both figures, if something did not fit.
  absl::Status status() const;

 private:
  bool HostFits() const { return !free_.host || host_ <= *free_.host; }
  bool GpuFits() const { return !free_.gpu || gpu_ <= *free_.gpu; }

  Free free_;
  double host_ = 0;
  double gpu_ = 0;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_MEMORY_BUDGET_H_
