// `--against`: pairs cases with themselves as a commit has them.
#ifndef BOARDBENCH_COORDINATOR_REVISION_OLD_VARIANTS_H_
#define BOARDBENCH_COORDINATOR_REVISION_OLD_VARIANTS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/plan/plan.h"
#include "coordinator/revision/checkout.h"
#include "coordinator/suite/suite.h"

namespace boardbench::revision {

// Gives each case of `plan` that has files an old variant, whose files are the
// commit's. The suite is the present one for both. The plan reads from the
// returned checkout. `ref` finds the commit, and `name` is for labels.
absl::StatusOr<std::unique_ptr<Checkout>> AddOldVariants(
    const suite::Suite& suite, const std::string& ref, const std::string& name,
    plan::Plan& plan);

}  // namespace boardbench::revision

#endif  // BOARDBENCH_COORDINATOR_REVISION_OLD_VARIANTS_H_
