// The parts of results.json that tell of the board.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_BOARD_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_BOARD_JSON_H_

#include <vector>

#include "common/json/json.h"
#include "reports/model/report.h"

namespace boardbench {

// Adds `board`, `energy` and `sustained` to a measured result.
void AddBoardJson(const Report& report, const Result& result,
                  JsonObject& object);

Json AilmentsJson(const std::vector<Ailment>& ailments);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_BOARD_JSON_H_
