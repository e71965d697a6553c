// What `watch --json` prints.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_JSON_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_JSON_H_

#include <string>
#include <vector>

#include "coordinator/lookout/watched_run.h"
#include "reports/model/lab_now.h"

namespace boardbench::lookout {

std::string WatchJson(const model::LabNow& lab,
                      const std::vector<WatchedRun>& runs);

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_JSON_H_
