// Runs one job on many devices at once, and stores what they send.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_DISPATCHER_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_DISPATCHER_H_

#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/dispatch/device_session.h"
#include "coordinator/dispatch/progress.h"
#include "coordinator/plan/plan.h"
#include "coordinator/store/store.h"

namespace boardbench::dispatch {

struct DispatchOptions {
  const plan::Plan& plan;
  const std::vector<fleet::Device>& devices;
  SessionRules rules;
  // How often the user has asked to stop. Once cancels the jobs; twice stops
  // waiting for the agents to confirm.
  std::function<int()> stop_requests;
  // When resuming: the stored run, whose events are read from the store, and by
  // digest why a file of the job is not in the plan.
  const v1::RunRecord* past = nullptr;
  std::map<std::string, std::string> lost_files;
};

// Returns when every device has finished or been given up. The run must be in
// the store already, under the job's id. If the store fails, that error is
// returned at once: the jobs go on, and the agents keep what was not stored.
absl::Status Dispatch(const DispatchOptions& options, remote::Network& network,
                      store::Store& store, ProgressDisplay& display,
                      const Clock& clock, std::mt19937& random);

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_DISPATCHER_H_
