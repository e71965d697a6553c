// Finds the boards that are unlike the others of their model.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ODD_BOARDS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ODD_BOARDS_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::compare {

// Its board, or failing that its processor. Empty if neither is known.
std::string BoardModelOf(const model::ReportedDevice& device);

std::vector<model::OddBoard> FindOddBoards(const model::Report& report);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ODD_BOARDS_H_
