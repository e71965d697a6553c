// Gathers results into tasks, and ranks those that are comparable.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench {

std::vector<ReportedTask> FindTasks(const Report& report);

// A ranking of one case repeats that case's own.
bool SpansCases(const Report& report, const TaskRanking& ranking);

// What a ranking of two results or more amounts to.
Outcome OutcomeOf(const TaskRanking& ranking);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_
