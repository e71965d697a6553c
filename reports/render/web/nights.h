// The verdicts on scheduled runs, wherever a page has them.
#ifndef BOARDBENCH_REPORTS_RENDER_WEB_NIGHTS_H_
#define BOARDBENCH_REPORTS_RENDER_WEB_NIGHTS_H_

#include <string>
#include <vector>

#include "reports/model/night.h"
#include "reports/render/page/table.h"

namespace boardbench::web {

// "good", "warn" or "bad".
std::string MoodOf(const model::NightVerdict& night);

page::HtmlCell OutcomeCell(const model::NightVerdict& night);

// Each remark on a line, with the way to its comparison.
std::string RemarksHtml(const model::NightVerdict& night);

// A row for each.
std::string NightsHtml(const std::vector<model::NightVerdict>& nights);

}  // namespace boardbench::web

#endif  // BOARDBENCH_REPORTS_RENDER_WEB_NIGHTS_H_
