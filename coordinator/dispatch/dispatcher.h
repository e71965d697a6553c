// Runs one job on many devices at once, and stores what they send.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_DISPATCHER_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_DISPATCHER_H_

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/dispatch/device_session.h"
#include "coordinator/dispatch/progress.h"
#include "coordinator/lab/store.h"

namespace boardbench {

struct DispatchOptions {
  const Plan& plan;
  const std::vector<Device>& devices;
  Seconds reconnect_for;
  // How often the user has asked to stop. Once cancels the jobs; twice stops
  // waiting for the agents to confirm.
  std::function<int()> stop_requests;
};

// Returns when every device has finished or been given up. The run must be in
// the store already, under the job's id. If the store fails, the jobs are
// cancelled, nothing more is acknowledged, and that error is returned.
absl::Status Dispatch(const DispatchOptions& options, Network& network,
                      Store& store, ProgressDisplay& display,
                      const Clock& clock);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_DISPATCHER_H_
