// Makes a run measure its pairs until the gate can judge them.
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

}  // namespace boardbench::plan

#endif  // BOARDBENCH_COORDINATOR_PLAN_QUESTION_H_
