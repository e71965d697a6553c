// Time against size, with the crossovers marked.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_SWEEP_CHARTS_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_SWEEP_CHARTS_H_

#include <cstddef>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/charts/svg.h"

namespace boardbench {

struct SweepChart {
  Chart chart;
  // Those that its captions tell. They point into the report.
  std::vector<const Finding*> findings;
};

// The weightiest first, and at most `most`. A chart that repeats a sweep on
// another device waits for the rest.
std::vector<SweepChart> SweepCharts(const Report& report, size_t most);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_SWEEP_CHARTS_H_
