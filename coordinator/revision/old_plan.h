// Plans a suite again, with a commit's files.
#ifndef BOARDBENCH_COORDINATOR_REVISION_OLD_PLAN_H_
#define BOARDBENCH_COORDINATOR_REVISION_OLD_PLAN_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/plan/plan.h"
#include "coordinator/revision/checkout.h"
#include "coordinator/suite/suite.h"

namespace boardbench::revision {

// The digests of what it sends, by name.
std::map<std::string, std::string> SentBy(const v1::Case& job_case);

// `present` is the suite's own job, which tells what to check out.
absl::StatusOr<plan::Plan> PlanAsOf(const Checkout& checkout,
                                    const suite::Suite& suite,
                                    const v1::Job& present);

}  // namespace boardbench::revision

#endif  // BOARDBENCH_COORDINATOR_REVISION_OLD_PLAN_H_
