// What page.html shows around the cases.
#ifndef BOARDBENCH_REPORTS_HTML_PAGE_VIEW_H_
#define BOARDBENCH_REPORTS_HTML_PAGE_VIEW_H_

#include "reports/html/view.h"
#include "reports/report.h"

namespace boardbench {

View PageView(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_HTML_PAGE_VIEW_H_
