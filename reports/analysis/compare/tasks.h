// Gathers results into tasks, and ranks those that are comparable.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench::compare {

std::vector<model::ReportedTask> FindTasks(const model::Report& report);

// A ranking of one case repeats that case's own.
bool SpansCases(const model::Report& report, const model::TaskRanking& ranking);

// What a ranking of two results or more amounts to.
model::Outcome OutcomeOf(const model::TaskRanking& ranking);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_TASKS_H_
