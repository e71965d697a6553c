// What case.html shows of one case.
#ifndef BOARDBENCH_REPORTS_HTML_CASE_VIEW_H_
#define BOARDBENCH_REPORTS_HTML_CASE_VIEW_H_

#include <cstddef>

#include "reports/html/view.h"
#include "reports/report.h"

namespace boardbench {

View CaseView(const Report& report, size_t case_index);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_HTML_CASE_VIEW_H_
