// The parts of results.json that rank and judge: `comparisons`, `tasks` and
// `fleet`.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_STANDINGS_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_STANDINGS_JSON_H_

#include <cstddef>

#include "common/json/writer.h"
#include "reports/model/report.h"

namespace boardbench {

// Adds the items of `comparisons` that are about Report::results[result].
void AddComparisons(const Report& report, size_t result, JsonWriter& json);

// `fleet`, if there are two devices, and `tasks`.
void SetStandings(const Report& report, JsonWriter& json);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_STANDINGS_JSON_H_
