// A case on one device over its runs.
#ifndef BOARDBENCH_REPORTS_CHARTS_HISTORY_CHART_H_
#define BOARDBENCH_REPORTS_CHARTS_HISTORY_CHART_H_

#include "reports/charts/svg.h"
#include "reports/gate/history.h"

namespace boardbench {

// With its levels and change points. One of its runs must have a time.
Chart HistoryChart(const CaseHistory& history);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_CHARTS_HISTORY_CHART_H_
