// Gathers results into tasks, and ranks those that are comparable.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench {

std::vector<ReportedTask> FindTasks(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_
