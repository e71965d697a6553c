// Finds what a run took when nothing disturbed it.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CALM_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CALM_H_

#include <span>

#include "reports/model/observation.h"

namespace boardbench::measure {

// Of positive values, of which less is better; there must be one. `reference_s`
// is empty, or has the kernel's time or 0 for each.
model::Calm CalmOf(std::span<const double> values,
                   std::span<const double> reference_s);

model::Calm CalmTime(const model::Trace& trace);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CALM_H_
