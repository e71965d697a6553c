// Completes `llm` cases from their models' files.
#ifndef BOARDBENCH_COORDINATOR_PLAN_LANGUAGE_PLANNER_H_
#define BOARDBENCH_COORDINATOR_PLAN_LANGUAGE_PLANNER_H_

#include <memory>

#include "common/os/files.h"
#include "coordinator/plan/cases/case_planner.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/plan/plan.h"

namespace boardbench::plan {

std::unique_ptr<cases::CasePlanner> MakeLanguagePlanner(
    const os::Path& directory, cases::PlanFiles& files, const Tell& tell);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_LANGUAGE_PLANNER_H_
