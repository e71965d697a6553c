// Finds the runs at which a case's time changed.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_

#include "reports/model/history.h"

namespace boardbench::gate {

model::CaseHistory TraceHistory(model::Series series);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_
