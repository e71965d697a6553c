// History and comparisons as JSON.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_GATE_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_GATE_JSON_H_

#include <string>
#include <vector>

#include "reports/model/changes.h"
#include "reports/model/history.h"

namespace boardbench::document {

std::string ChangesJson(const model::Changes& changes);

std::string HistoryJson(const std::vector<model::CaseHistory>& histories);

}  // namespace boardbench::document

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_GATE_JSON_H_
