// What `run`, `resume` and `cancel` share: following a stored run to its end.
#ifndef BOARDBENCH_COORDINATOR_RUNS_FOLLOW_RUN_H_
#define BOARDBENCH_COORDINATOR_RUNS_FOLLOW_RUN_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/console/screen.h"
#include "coordinator/devices/reach.h"
#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/lab/run_lock.h"
#include "coordinator/runs/run_options.h"
#include "coordinator/store/store.h"

namespace boardbench::runs {

// Whether `resume` could get more from the device.
bool MayHaveMore(const v1::DeviceRecord& device);

// A lab folder may be shared, but a run's `local` is one machine.
bool BeganOnThisMachine(const v1::RunPlan& run);

// Those of a run's devices that are wanted, as the fleet has them now, since an
// address may have changed. One that has left the fleet, or is another
// machine's `local`, is passed over aloud.
absl::StatusOr<std::vector<fleet::Device>> DevicesOf(
    const lab::Lab& lab, const v1::RunRecord& record,
    const std::function<bool(const v1::DeviceRecord&)>& wanted);

// The deadline counts from `spent_before` ago.
absl::StatusOr<dispatch::SessionRules> RulesFor(const FollowOptions& options,
                                                Seconds spent_before);

// Once means cancel, as does a `boardbench cancel` that waits for the lock.
std::function<int()> StopRequestsOf(const lab::RunLock& lock);

// Dispatches, tidies up, and returns the run as LoadStanding then gives it.
absl::StatusOr<v1::RunRecord> FollowRun(
    const dispatch::DispatchOptions& options, devices::Reach reach,
    store::Store& store, console::Screen& screen);

// Ends the jobs on the `reachable` devices, and stores their last events. The
// rest of the `cancelled` are marked, so that `resume` would cancel their jobs
// rather than go on with them. It needs the run's lock.
absl::Status CollectCancelled(const std::vector<fleet::Device>& cancelled,
                              const std::vector<fleet::Device>& reachable,
                              devices::Reach reach, store::Store& store,
                              const std::string& run_id);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_FOLLOW_RUN_H_
