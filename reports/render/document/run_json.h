// The parts of results.json that say what was run, and where.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RUN_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RUN_JSON_H_

#include "common/json/json.h"
#include "reports/model/report.h"

namespace boardbench {

// Adds the first run's keys, `devices` and `cases`; and `runs` if there are
// several.
void AddRunJson(const Report& report, JsonObject& object);

// Adds what each result repeats of its case.
JsonObject& AddCaseIdentity(const v1::Case& spec, JsonObject& object);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RUN_JSON_H_
