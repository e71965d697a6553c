// report.html: one page that loads nothing and runs no script.
#include <string>
#include <string_view>
#include <utility>

#include "reports/comparisons.h"
#include "reports/formats.h"
#include "reports/html/case_view.h"
#include "reports/html/page_view.h"
#include "reports/html/view.h"

namespace boardbench {
namespace embedded {
extern const std::string_view kCaseTemplate;
extern const std::string_view kNoticeTemplate;
extern const std::string_view kPageStyle;
extern const std::string_view kPageTemplate;
extern const std::string_view kSweepTemplate;
}  // namespace embedded

namespace {

std::string RenderHtml(const Report& report) {
  // One case at a time, so that a fleet's views are never all in memory.
  std::string cases;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (RankedThenRest(report, i).empty()) continue;
    cases += FillTemplate(embedded::kCaseTemplate, CaseView(report, i));
  }
  View page = PageView(report);
  page.Markup("cases", std::move(cases))
      .Markup("notice", std::string(embedded::kNoticeTemplate))
      .Markup("sweep", std::string(embedded::kSweepTemplate))
      .Markup("style", std::string(embedded::kPageStyle));
  return FillTemplate(embedded::kPageTemplate, page);
}

const bool kRegistered = RegisterFormat({"html", RenderHtml});

}  // namespace
}  // namespace boardbench
