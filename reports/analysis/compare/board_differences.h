// The facts in which boards of one model differ.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_BOARD_DIFFERENCES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_BOARD_DIFFERENCES_H_

#include <cstddef>
#include <span>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::compare {

struct BoardDifferences {
  // From what more than half of the boards have.
  std::vector<model::FactDifference> facts;
  // One of those is set up so on this board alone, or on a tenth at most.
  bool rare = false;
};

// One for each of `devices`, which must all have their facts.
std::vector<BoardDifferences> CompareBoards(const model::Report& report,
                                            std::span<const size_t> devices);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_BOARD_DIFFERENCES_H_
