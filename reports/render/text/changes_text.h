// A comparison for a terminal.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_CHANGES_TEXT_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_CHANGES_TEXT_H_

#include <string>

#include "reports/model/changes.h"

namespace boardbench {

std::string ChangesText(const Changes& changes, bool colour);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_CHANGES_TEXT_H_
