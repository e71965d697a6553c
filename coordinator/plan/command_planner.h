// Completes the cases that are users' commands.
#ifndef BOARDBENCH_COORDINATOR_PLAN_COMMAND_PLANNER_H_
#define BOARDBENCH_COORDINATOR_PLAN_COMMAND_PLANNER_H_

#include <memory>

#include "coordinator/plan/cases/case_planner.h"

namespace boardbench {

std::unique_ptr<CasePlanner> MakeCommandPlanner(const Path& directory,
                                                PlanFiles& files);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_COMMAND_PLANNER_H_
