// Completes `inference` cases from their models and inputs.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_INFERENCE_PLANNER_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_INFERENCE_PLANNER_H_

#include <memory>

#include "common/os/files.h"
#include "coordinator/plan/cases/case_planner.h"
#include "coordinator/plan/cases/plan_file.h"

namespace boardbench::forms {

std::unique_ptr<cases::CasePlanner> MakeInferencePlanner(
    const os::Path& directory, cases::PlanFiles& files);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_INFERENCE_PLANNER_H_
