// The `findings` of results.json, as docs/methods/explanations.md specifies
// them.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_FINDINGS_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_FINDINGS_JSON_H_

#include "common/json/json.h"
#include "reports/model/report.h"

namespace boardbench {

Json FindingJson(const Report& report, const Finding& finding);

// Adds the baseline, the ratio with its interval, and the verdict.
JsonObject& AddComparison(const Report& report, const Comparison& comparison,
                          JsonObject& object);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_FINDINGS_JSON_H_
