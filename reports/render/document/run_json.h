// The parts of results.json that say what was run, and where.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_RUN_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_RUN_JSON_H_

#include <vector>

#include "common/json/writer.h"
#include "reports/model/report.h"
#include "reports/wording/ailment_text.h"

namespace boardbench {

// The first run's keys, `devices` and `cases`; and `runs` if there are several.
void SetRuns(const Report& report, JsonWriter& json);

// What each result repeats of its case.
void SetCaseIdentity(const v1::Case& spec, JsonWriter& json);

void SetAilments(const std::vector<AilmentText>& ailments, JsonWriter& json);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_RUN_JSON_H_
