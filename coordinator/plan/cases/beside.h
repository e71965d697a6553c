// Finds the cases that `beside` names.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_BESIDE_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_BESIDE_H_

#include <vector>

#include "absl/status/status.h"
#include "coordinator/plan/cases/case_identity.h"
#include "proto/job.pb.h"

namespace boardbench::cases {

// `job` has a case for each of `points`, in their order.
absl::Status FindLoads(const std::vector<SweepPoint>& points, v1::Job& job);

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_BESIDE_H_
