// Clocks, temperature and power during a result's rounds.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_TIMELINE_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_TIMELINE_H_

#include <cstddef>
#include <optional>

#include "reports/model/report.h"
#include "reports/render/charts/svg.h"

namespace boardbench {

// `result` is an index into Report::results. Absent if nothing was read.
std::optional<Chart> TimelineChart(const Report& report, size_t result);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_TIMELINE_H_
