// A user's command with the GPU in sight and hidden, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_GPU_PAIR_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_GPU_PAIR_TEXT_H_

#include <string>

#include "reports/model/report.h"

namespace boardbench::wording {

// A few sentences.
std::string GpuPairText(const model::Report& report,
                        const model::GpuPair& pair);

// A clause. The GPU must have been unused.
std::string WhyGpuUnused(model::GpuUse use);

// As in results.json: "used", "never_used", ...
std::string GpuUseName(model::GpuUse use);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_GPU_PAIR_TEXT_H_
