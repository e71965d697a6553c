// Whose a job or a reservation is.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_OWNER_H_
#define BOARDBENCH_COORDINATOR_DEVICES_OWNER_H_

#include <string>

namespace boardbench {

// USER@HOST, for those who wait behind a job.
std::string Owner();

std::string HostOf(const std::string& owner);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DEVICES_OWNER_H_
