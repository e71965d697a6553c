// Completes the cases that are users' commands.
#ifndef BOARDBENCH_COORDINATOR_PLAN_COMMAND_PLANNER_H_
#define BOARDBENCH_COORDINATOR_PLAN_COMMAND_PLANNER_H_

#include <memory>

#include "coordinator/plan/cases/case_planner.h"

namespace boardbench::plan {

std::unique_ptr<cases::CasePlanner> MakeCommandPlanner(
    const os::Path& directory, cases::PlanFiles& files);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_COMMAND_PLANNER_H_
