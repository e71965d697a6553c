// The report as a terminal shows it.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_TERMINAL_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_TERMINAL_H_

#include <string>

#include "reports/model/report.h"

namespace boardbench {

// About 100 columns wide. Without `colour` it has no escape sequences.
std::string RenderTerminal(const Report& report, bool colour);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_TERMINAL_H_
