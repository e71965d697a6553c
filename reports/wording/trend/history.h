// What `history` says, for a terminal or a page.
#ifndef BOARDBENCH_REPORTS_WORDING_TREND_HISTORY_H_
#define BOARDBENCH_REPORTS_WORDING_TREND_HISTORY_H_

#include <string>
#include <vector>

#include "reports/model/history.h"
#include "reports/wording/tables.h"

namespace boardbench::trend {

// One mark for each of the latest runs. The scale spans at least 10%, so that
// noise looks flat. It is of the figure that the tables show.
std::string Sparkline(const model::CaseHistory& history);

// A row for each point, which begins with its run's id.
wording::WordTable PointsTable(const model::CaseHistory& history);

// A row for each that has a point, which begins with its case and device.
wording::WordTable OverviewTable(
    const std::vector<model::CaseHistory>& histories);

}  // namespace boardbench::trend

#endif  // BOARDBENCH_REPORTS_WORDING_TREND_HISTORY_H_
