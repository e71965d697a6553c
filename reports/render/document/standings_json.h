// The parts of results.json that rank and judge: `comparisons`, `tasks` and
// `fleet`.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_STANDINGS_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_STANDINGS_JSON_H_

#include <cstddef>

#include "common/json/json.h"
#include "reports/model/report.h"

namespace boardbench {

// `result` is an index into Report::results.
Json ComparisonJson(const Report& report, const char* kind, size_t result,
                    const Comparison& comparison);

Json TaskJson(const Report& report, const ReportedTask& task);

// Null with fewer than two devices.
Json FleetJson(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_STANDINGS_JSON_H_
