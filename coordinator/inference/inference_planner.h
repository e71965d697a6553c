// Completes `inference` cases from their models and inputs.
#ifndef BOARDBENCH_COORDINATOR_INFERENCE_INFERENCE_PLANNER_H_
#define BOARDBENCH_COORDINATOR_INFERENCE_INFERENCE_PLANNER_H_

#include <memory>

#include "common/files.h"
#include "coordinator/plan/case_planner.h"
#include "coordinator/plan/plan_file.h"

namespace boardbench {

std::unique_ptr<CasePlanner> MakeInferencePlanner(const Path& directory,
                                                  PlanFiles& files);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_INFERENCE_INFERENCE_PLANNER_H_
