// How long each round of a case samples.
#ifndef BOARDBENCH_AGENT_ROUNDS_SAMPLING_PLAN_H_
#define BOARDBENCH_AGENT_ROUNDS_SAMPLING_PLAN_H_

#include "proto/job.pb.h"
#include "proto/runner.pb.h"

namespace boardbench::rounds {

v1::Sampling PlanSampling(const v1::Case& job_case);

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_SAMPLING_PLAN_H_
