#include "coordinator/plan/case_planner.h"

namespace boardbench {

std::unique_ptr<CasePlanner> MakeCasePlanner(
    [[maybe_unused]] const std::string& workload,
    [[maybe_unused]] const Path& directory, [[maybe_unused]] PlanFiles& files) {
  return nullptr;
}

}  // namespace boardbench
