#include "coordinator/plan/cases/case_planner.h"

#include "coordinator/plan/command_planner.h"
#include "coordinator/plan/forms/inference_planner.h"
#include "workloads/command/rules.h"
#include "workloads/inference/rules.h"

namespace boardbench {

std::unique_ptr<CasePlanner> MakeCasePlanner(const std::string& workload,
                                             const Path& directory,
                                             PlanFiles& files) {
  if (workload == kCommandWorkload) return MakeCommandPlanner(directory, files);
  if (workload == kInferenceWorkload)
    return MakeInferencePlanner(directory, files);
  return nullptr;
}

}  // namespace boardbench
