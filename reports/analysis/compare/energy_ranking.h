// Compares the energy that devices took for the same case.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ENERGY_RANKING_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ENERGY_RANKING_H_

#include "reports/model/report.h"

namespace boardbench {

// Sets Energy::against_least. A module's rail, a CPU package and a whole board
// are different things, so only figures of one scope are compared.
void CompareEnergy(Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_ENERGY_RANKING_H_
