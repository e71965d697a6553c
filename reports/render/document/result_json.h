// An item of the `results` of results.json.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_JSON_H_

#include <cstddef>

#include "common/json/writer.h"
#include "reports/model/report.h"

namespace boardbench {

// `index` is into Report::results. It borrows the result's rounds.
void SetResult(const Report& report, size_t index, JsonWriter& json);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RESULT_JSON_H_
