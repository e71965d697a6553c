// What a workload adds to its cases from the user's files.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_CASE_PLANNER_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_CASE_PLANNER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/os/files.h"
#include "coordinator/plan/cases/case_identity.h"
#include "coordinator/plan/cases/plan_file.h"
#include "proto/job.pb.h"

namespace boardbench::cases {

// One planner sees all of a workload's cases in a suite, so it can keep what it
// has read.
class CasePlanner {
 public:
  virtual ~CasePlanner() = default;

  // Asked when the suite names no back end: whether this one can take the case.
  virtual bool Suits(const SweepPoint& /*point*/) { return true; }

  // Sets keys whose default depends on the case's files, before it gets its id.
  virtual void AddDefaults(SweepPoint& /*point*/) {}

  // `job_case` is filled in, defaults included; `point` has what the suite
  // gave. Anything but the id may be changed, and the parameters are checked
  // again afterwards. An error is given the case's place in the suite.
  virtual absl::Status Complete(const SweepPoint& point,
                                v1::Case& job_case) = 0;

  // Called once, when all of the workload's cases are complete and still where
  // they were. Adds what the user should hear before the run to `notes`.
  virtual absl::Status Finish(std::vector<std::string>& notes) = 0;
};

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_CASE_PLANNER_H_
