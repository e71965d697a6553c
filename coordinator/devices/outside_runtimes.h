// Only the devices know which outside runtimes there are.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_OUTSIDE_RUNTIMES_H_
#define BOARDBENCH_COORDINATOR_DEVICES_OUTSIDE_RUNTIMES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/lab/lab.h"
#include "proto/job.pb.h"

namespace boardbench::devices {

// Refuses a back end that is not built in, and that no device of `on` has: it
// would be `unsupported` everywhere, and a slip would pass for a good run. The
// devices are asked only if the job has one.
absl::Status CheckOutsideRuntimes(const lab::Lab& lab,
                                  const std::vector<std::string>& on,
                                  const v1::Job& job);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_OUTSIDE_RUNTIMES_H_
