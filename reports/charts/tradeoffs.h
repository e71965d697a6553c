// What speed costs in accuracy and in energy.
#ifndef BOARDBENCH_REPORTS_CHARTS_TRADEOFFS_H_
#define BOARDBENCH_REPORTS_CHARTS_TRADEOFFS_H_

#include <cstddef>
#include <vector>

#include "reports/charts/svg.h"
#include "reports/report.h"

namespace boardbench {

// One for each set of labelled inputs that two results or more classified.
std::vector<Chart> AccuracyCharts(const Report& report);

// One for each task, group or case with two results or more whose power was
// measured at one scope; at most `most`.
std::vector<Chart> EnergyCharts(const Report& report, size_t most);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_CHARTS_TRADEOFFS_H_
