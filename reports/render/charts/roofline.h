// A device's cases against the limits that its probes reached.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_ROOFLINE_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_ROOFLINE_H_

#include <cstddef>
#include <optional>

#include "reports/model/report.h"
#include "reports/render/charts/svg.h"

namespace boardbench {

// Absent unless peak_flops and bandwidth both ran there on one back end.
// `hints` gives each point its figures, which takes room.
std::optional<Chart> RooflineChart(const Report& report, size_t device,
                                   bool hints);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_ROOFLINE_H_
