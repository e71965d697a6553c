// A case on one device over its runs.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_HISTORY_CHART_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_HISTORY_CHART_H_

#include "reports/model/history.h"
#include "reports/render/charts/svg.h"

namespace boardbench {

// With its levels and change points. One of its runs must have a time.
Chart HistoryChart(const CaseHistory& history);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_HISTORY_CHART_H_
