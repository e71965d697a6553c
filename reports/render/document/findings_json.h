// The `findings` of results.json, as docs/methods/explanations.md specifies
// them.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_FINDINGS_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_FINDINGS_JSON_H_

#include "common/json/writer.h"
#include "reports/model/report.h"

namespace boardbench {

void SetFinding(const Report& report, const Finding& finding, JsonWriter& json);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_FINDINGS_JSON_H_
