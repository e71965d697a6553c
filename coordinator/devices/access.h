// Issues credentials to devices and coordinators, and revokes them.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_ACCESS_H_
#define BOARDBENCH_COORDINATOR_DEVICES_ACCESS_H_

#include <string>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::devices {

console::CommandResult EnrollDevice(const lab::Lab& lab,
                                    const fleet::Device& device,
                                    const std::string& out);

console::CommandResult GrantAccess(const lab::Lab& lab,
                                   const std::string& holder,
                                   const std::string& out);

// `force` accepts a name of which the lab has no record. Fails if a device is
// yet to hear of it.
console::CommandResult RevokeAccess(const lab::Lab& lab,
                                    const std::string& holder, bool force);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_ACCESS_H_
