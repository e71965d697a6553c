// Lines up the cases and devices of the runs in one report.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_SEVERAL_RUNS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_SEVERAL_RUNS_H_

#include "proto/record.pb.h"
#include "reports/model/report.h"

namespace boardbench {

// Appends the run, and those of its cases that no earlier run has. Cases are
// the same only if their id, workload version and files are.
void AddRun(v1::RunPlan plan, Report& report);

// Gives each device a name that no other has, from its own name and its run.
void NameDevices(Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_SEVERAL_RUNS_H_
