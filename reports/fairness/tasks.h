// Gathers results into tasks, and ranks those that are comparable.
#ifndef BOARDBENCH_REPORTS_FAIRNESS_TASKS_H_
#define BOARDBENCH_REPORTS_FAIRNESS_TASKS_H_

#include <vector>

#include "reports/report.h"

namespace boardbench {

std::vector<ReportedTask> FindTasks(const Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_FAIRNESS_TASKS_H_
