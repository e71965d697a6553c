// What speed costs in accuracy and in energy.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_TRADEOFFS_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_TRADEOFFS_H_

#include <cstddef>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/charts/svg.h"

namespace boardbench {

// One for each set of labelled inputs that two results or more classified.
std::vector<Chart> AccuracyCharts(const Report& report);

// One for each task, group or case with two results or more whose power was
// measured at one scope; at most `most`.
std::vector<Chart> EnergyCharts(const Report& report, size_t most);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_TRADEOFFS_H_
