// Which results a buyer chooses among.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_DECISION_FORMS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_DECISION_FORMS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::decision {

// Leaves out built-in work where the user has given their own, old variants,
// cases that are only load, other numbers of streams than the need's, and back
// ends that a board lacks.
std::vector<size_t> ResultsOnOffer(const model::Report& report,
                                   const v1::Need& need);

// By case: whether it is not comparable with the form of its task that most
// boards ran.
std::vector<bool> CasesApart(const model::Report& report);

// Equal for cases that are ways of doing one task under one load.
std::string ScenarioOf(const v1::Case& spec);

}  // namespace boardbench::decision

#endif  // BOARDBENCH_REPORTS_ANALYSIS_DECISION_FORMS_H_
