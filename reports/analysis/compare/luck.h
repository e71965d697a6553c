// Keeps luck out of rankings. docs/methods/statistics.md has the method.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_LUCK_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_LUCK_H_

#include "common/stats/interval.h"
#include "reports/model/report.h"

namespace boardbench::compare {

// Sets Report::widening, and each measurement's `standing`.
void AllowForLuck(model::Report& report);

// Each side of the interval is `factor` times as long, and has `luck` added in
// squares, on a logarithmic scale.
stats::Estimate Widened(stats::Estimate estimate, double factor,
                        double luck = 0);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_LUCK_H_
