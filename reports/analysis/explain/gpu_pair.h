// A user's command with the GPU in sight, against the same with it hidden.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench {

// The report must have its comparisons.
std::vector<GpuPair> FindGpuPairs(const Report& report);

// Whether it is shown that the GPU did no work.
inline bool IsUnused(GpuUse use) {
  return use == GpuUse::kNoGpu || use == GpuUse::kNeverUsed;
}

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_
