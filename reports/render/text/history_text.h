// History for a terminal.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_HISTORY_TEXT_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_HISTORY_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/history.h"

namespace boardbench {

// A table for each, with its change points.
std::string HistoryText(const std::vector<CaseHistory>& histories, bool colour);

// One line for each.
std::string HistoryOverviewText(const std::vector<CaseHistory>& histories,
                                bool colour);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_HISTORY_TEXT_H_
