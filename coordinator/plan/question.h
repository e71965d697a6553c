// Makes a run measure what will be asked of it, by the gate or by a need.
#ifndef BOARDBENCH_COORDINATOR_PLAN_QUESTION_H_
#define BOARDBENCH_COORDINATOR_PLAN_QUESTION_H_

#include <vector>

#include "coordinator/fleet/fleet.h"
#include "coordinator/plan/plan.h"
#include "proto/job.pb.h"

namespace boardbench::plan {

// Counts the question's comparisons, and puts it to every case of a pair.
void AskOfPairs(v1::Question question,
                const std::vector<fleet::Device>& devices, Plan& plan);

// Has the cases measure what the need will ask of them.
void AskOfAll(const v1::Need& need, Plan& plan);

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_QUESTION_H_
