// What each device is, and what it is doing.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_STATUS_H_
#define BOARDBENCH_COORDINATOR_DEVICES_STATUS_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::devices {

console::CommandResult ShowStatus(const lab::Lab& lab,
                                  const std::vector<std::string>& on,
                                  bool json);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_STATUS_H_
