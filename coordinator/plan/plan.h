// From a suite to the cases of a run.
#ifndef BOARDBENCH_COORDINATOR_PLAN_PLAN_H_
#define BOARDBENCH_COORDINATOR_PLAN_PLAN_H_

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/secrets.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/suite/suite.h"
#include "proto/job.pb.h"

namespace boardbench::plan {

struct Plan {
  // Without id, owner and seed, which belong to a run.
  v1::Job job;
  // The ids of the cases whose budget the suite gives.
  std::set<std::string> budgeted;
  cases::PlanFiles files;
  // Those that the job needs. MakePlan leaves them to GatherSecrets.
  Secrets secrets;
  // Sentences for the user, before the run.
  std::vector<std::string> notes;
};

// Says a sentence at once, before a long wait. May be null.
using Tell = std::function<void(const std::string&)>;

// Reads and checks the suite's data files too. Errors are InvalidArgument.
absl::StatusOr<Plan> MakePlan(const suite::Suite& suite,
                              const Tell& tell = nullptr);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_PLAN_H_
