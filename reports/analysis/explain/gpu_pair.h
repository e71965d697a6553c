// A user's command with the GPU in sight, against the same with it hidden.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_

#include <optional>
#include <string>
#include <vector>

#include "reports/model/report.h"
#include "reports/wording/sentences.h"

namespace boardbench {

// The report must have its comparisons.
std::vector<GpuPair> FindGpuPairs(const Report& report);

// A clause, if the pair shows that the GPU did no work.
std::optional<std::string> WhyGpuUnused(const GpuPair& pair);

FindingText DescribeGpuPair(const Report& report, const GpuPair& pair);

// As in results.json: "used", "never_used", ...
std::string GpuUseName(GpuUse use);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_GPU_PAIR_H_
