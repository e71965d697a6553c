// Reports, comparisons and histories as a terminal shows them.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_TERMINAL_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_TERMINAL_H_

#include <string>
#include <vector>

#include "reports/model/changes.h"
#include "reports/model/history.h"
#include "reports/model/report.h"

namespace boardbench::text {

// About 100 columns wide. Without `colour` it has no escape sequences.
std::string RenderTerminal(const model::Report& report, bool colour);

// What `run` prints. Of several devices or a need, that is one screen, which
// only failures may lengthen.
std::string RenderSummary(const model::Report& report, bool colour);

// The first lines of both.
std::string Heading(const model::Report& report);

std::string ChangesText(const model::Changes& changes, bool colour);

// A table for each, with its change points.
std::string HistoryText(const std::vector<model::CaseHistory>& histories,
                        bool colour);

// One line for each.
std::string HistoryOverviewText(
    const std::vector<model::CaseHistory>& histories, bool colour);

}  // namespace boardbench::text

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_TERMINAL_H_
