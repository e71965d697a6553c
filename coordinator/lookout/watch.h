// `boardbench watch`: shows runs in progress, and changes nothing.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::lookout {

struct WatchOptions {
  // Empty for all that are in progress.
  std::string run;
  std::vector<std::string> on;
  // One look, in place of following.
  bool json = false;
};

// Fails if it ends with a device that cannot be asked, whatever the results.
console::CommandResult Watch(const lab::Lab& lab, const WatchOptions& options);

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_H_
