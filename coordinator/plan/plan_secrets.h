// The values of a job's secrets.
#ifndef BOARDBENCH_COORDINATOR_PLAN_PLAN_SECRETS_H_
#define BOARDBENCH_COORDINATOR_PLAN_PLAN_SECRETS_H_

#include "common/base/secrets.h"
#include "proto/job.pb.h"

namespace boardbench::plan {

// Those that the job needs and that are to be had: from `in_suite`, else from
// the environment.
Secrets GatherSecrets(const v1::Job& job, const Secrets& in_suite);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_PLAN_SECRETS_H_
