// Finds the boards that are unlike the others of their model.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ODD_BOARDS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ODD_BOARDS_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench {

// Its board, or failing that its processor. Empty if neither is known.
std::string BoardModelOf(const ReportedDevice& device);

std::vector<OddBoard> FindOddBoards(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ODD_BOARDS_H_
