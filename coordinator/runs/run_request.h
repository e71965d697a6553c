// What `run` was asked to do.
#ifndef BOARDBENCH_COORDINATOR_RUNS_RUN_REQUEST_H_
#define BOARDBENCH_COORDINATOR_RUNS_RUN_REQUEST_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "coordinator/plan/plan.h"
#include "coordinator/revision/checkout.h"
#include "coordinator/runs/run_options.h"

namespace boardbench::runs {

// Everything that the user asked for, checked before anything runs.
struct Request {
  suite::Suite suite;
  // With --against: where the plan reads the old variants' files.
  std::unique_ptr<revision::Checkout> checkout;
  // What that commit lacks, and both sides reach by an absolute path.
  std::set<os::Path> shared_data;
  plan::Plan plan;
  std::vector<fleet::Device> devices;
  std::set<std::string> required;
};

absl::StatusOr<Request> ReadRequest(const lab::Lab& lab,
                                    const RunOptions& options);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_RUN_REQUEST_H_
