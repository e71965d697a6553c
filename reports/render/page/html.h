// What the pages of a served lab share with report.html.
#ifndef BOARDBENCH_REPORTS_RENDER_PAGE_HTML_H_
#define BOARDBENCH_REPORTS_RENDER_PAGE_HTML_H_

#include <string>
#include <string_view>

#include "reports/model/report.h"
#include "reports/render/formats.h"

namespace boardbench::page {

// The style sheet, with the charts'.
std::string PageStyle();

// The content policy of a page that runs no script but this one, and loads
// nothing. It goes beside `default-src 'none'`.
std::string PolicyFor(std::string_view script);
std::string ReportPolicy();

// The report's page under some markup, and without its seal.
void WriteReportUnder(const std::string& bar, const model::Report& report,
                      const render::Sink& sink);

}  // namespace boardbench::page

#endif  // BOARDBENCH_REPORTS_RENDER_PAGE_HTML_H_
