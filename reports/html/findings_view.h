// The findings and the sweep charts of the page.
#ifndef BOARDBENCH_REPORTS_HTML_FINDINGS_VIEW_H_
#define BOARDBENCH_REPORTS_HTML_FINDINGS_VIEW_H_

#include "reports/html/view.h"
#include "reports/report.h"

namespace boardbench {

// Sets the lists `headlines` and `sweeps`, and for the rest `others` and
// `more_sweeps`. Their length is bounded, however many devices there are.
void AddFindings(const Report& report, View& page);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_HTML_FINDINGS_VIEW_H_
