// How many devices the limit on open files lets a coordinator talk to at once.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_CONNECTION_LIMIT_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_CONNECTION_LIMIT_H_

#include <cstddef>
#include <vector>

#include "coordinator/config/fleet.h"

namespace boardbench {

// Raises the soft limit, which is usually 1,024, as far as it may go.
void AllowManyConnections();

// At least one, and any so many of `devices` fit.
size_t MostConnections(const std::vector<Device>& devices);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_CONNECTION_LIMIT_H_
