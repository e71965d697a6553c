// Finds the boards that are unlike the others of their model.
#ifndef BOARDBENCH_REPORTS_FLEET_ODD_BOARDS_H_
#define BOARDBENCH_REPORTS_FLEET_ODD_BOARDS_H_

#include <vector>

#include "reports/report.h"

namespace boardbench {

std::vector<OddBoard> FindOddBoards(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_FLEET_ODD_BOARDS_H_
