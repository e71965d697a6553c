// A user's command with the GPU in sight, against the same with it hidden.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench::explain {

// The report must have its comparisons.
std::vector<model::GpuPair> FindGpuPairs(const model::Report& report);

// Whether it is shown that the GPU did no work.
inline bool IsUnused(model::GpuUse use) {
  return use == model::GpuUse::kNoGpu || use == model::GpuUse::kNeverUsed;
}

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_
