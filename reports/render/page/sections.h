// What the page's templates are filled with. Each section has a file.
#ifndef BOARDBENCH_REPORTS_RENDER_PAGE_SECTIONS_H_
#define BOARDBENCH_REPORTS_RENDER_PAGE_SECTIONS_H_

#include <cstddef>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/charts/selection.h"
#include "reports/render/page/view.h"

namespace boardbench::page {

// For page.html. A section with no data adds nothing, and is left out.

// The heading, the answer with its picture, and the need and load in full.
void AddAnswer(const model::Report& report, View& page);
void AddScore(const model::Report& report, View& page);
void AddSelftest(const model::Report& report, View& page);
// Failures, odd boards and warnings: in brief, and in full.
void AddTroubles(const model::Report& report, View& page);
// The fleet matrix, or for one device the list of its results. It returns the
// table, of which a template would make several copies.
std::string AddMatrix(const model::Report& report, View& page);
void AddFindings(const model::Report& report, View& page);
// The figures of inference, and the rankings with their fairness verdicts.
void AddModels(const model::Report& report, View& page);
// Each model's layers, and those that make the gap between two results.
void AddLayers(const model::Report& report, View& page);
// Energy, sustained load and price.
void AddCosts(const model::Report& report, View& page);
void AddHistory(const model::Report& report, View& page);
void AddMethod(const model::Report& report, View& page);

// For case.html. The case must have a result to show.
View CaseView(const model::Report& report, const charts::Selection& selection,
              size_t case_index);

// For device.html.
View DeviceView(const model::Report& report, const charts::Selection& selection,
                size_t device);

}  // namespace boardbench::page

#endif  // BOARDBENCH_REPORTS_RENDER_PAGE_SECTIONS_H_
