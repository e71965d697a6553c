// Completes `inference` cases from their models and inputs.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_INFERENCE_PLANNER_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_INFERENCE_PLANNER_H_

#include <memory>

#include "common/os/files.h"
#include "coordinator/plan/cases/case_planner.h"
#include "coordinator/plan/cases/plan_file.h"

namespace boardbench {

std::unique_ptr<CasePlanner> MakeInferencePlanner(const Path& directory,
                                                  PlanFiles& files);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_INFERENCE_PLANNER_H_
