// The suite key `against`, which makes one case a new variant of another.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_AGAINST_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_AGAINST_H_

#include <vector>

#include "absl/status/status.h"
#include "coordinator/plan/cases/case_identity.h"
#include "proto/job.pb.h"

namespace boardbench::cases {

// `job` has a case for each of `points`, in their order. Each old case gets a
// group of its own with its new variants, and comes before them.
absl::Status PairVariants(const std::vector<SweepPoint>& points, v1::Job& job);

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_AGAINST_H_
