// Finds the runs at which a case's time changed.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_

#include "reports/model/history.h"

namespace boardbench {

CaseHistory TraceHistory(Series series);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_HISTORY_H_
