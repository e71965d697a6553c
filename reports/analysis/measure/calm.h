// Finds what a run took when nothing disturbed it.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CALM_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CALM_H_

#include <span>

#include "reports/model/observation.h"

namespace boardbench::measure {

// Of a positive value or NaN for each of the trace's rounds, of which less is
// better. One must be known.
model::Calm CalmOf(std::span<const double> values, const model::Trace& trace);

model::Calm CalmTime(const model::Trace& trace);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CALM_H_
