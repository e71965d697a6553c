// A user's command with the GPU in sight and hidden, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_GPU_PAIR_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_GPU_PAIR_TEXT_H_

#include <string>

#include "reports/model/report.h"

namespace boardbench {

// A few sentences.
std::string GpuPairText(const Report& report, const GpuPair& pair);

// A clause. The GPU must have been unused.
std::string WhyGpuUnused(GpuUse use);

// As in results.json: "used", "never_used", ...
std::string GpuUseName(GpuUse use);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_WORDING_GPU_PAIR_TEXT_H_
