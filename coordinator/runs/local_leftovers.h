// The folders that earlier coordinators left under the lab's local/.
#ifndef BOARDBENCH_COORDINATOR_RUNS_LOCAL_LEFTOVERS_H_
#define BOARDBENCH_COORDINATOR_RUNS_LOCAL_LEFTOVERS_H_

#include "coordinator/lab/lab.h"
#include "coordinator/store/store.h"

namespace boardbench::runs {

// Removes those that hold nothing of value, and mentions runs that wait to be
// collected. After a week it stores what such a run measured, and ends it.
void TidyLocalAgents(const lab::Lab& lab, store::Store& store);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_LOCAL_LEFTOVERS_H_
