// The strips of one case, and of the score. Each has a row for every one of the
// results given, as indexes into Report::results, even if it has nothing to
// draw.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_CASE_CHARTS_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_CASE_CHARTS_H_

#include <cstddef>
#include <span>

#include "reports/model/report.h"
#include "reports/render/charts/strips.h"

namespace boardbench {

// Medians, intervals and rounds on one logarithmic axis.
Strips IntervalStrips(const Report& report, std::span<const size_t> results);

// The samples of each result, relative to its own median.
Strips DistributionStrips(const Report& report,
                          std::span<const size_t> results);

Strips ColdStartStrips(const Report& report, std::span<const size_t> results);

// One row, of where a result's time goes.
Strips PartsStrips(const Report& report, const Bound& bound);

// A row for each ranked device, in the score's order.
Strips ScoreStrips(const Report& report, const Score& score);
// A row for each of ByValue().
Strips ValueStrips(const Report& report, const Score& score);

// Every ranked result of a case as a point, fastest first, by model of board.
Chart FleetChart(const Report& report, size_t case_index);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_CASE_CHARTS_H_
