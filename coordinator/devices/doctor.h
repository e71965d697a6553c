// What would spoil each device's measurements.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_DOCTOR_H_
#define BOARDBENCH_COORDINATOR_DEVICES_DOCTOR_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::devices {

// Fails if a device has a serious ailment.
console::CommandResult ExamineDevices(const lab::Lab& lab,
                                      const std::vector<std::string>& on,
                                      bool json);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_DOCTOR_H_
