// gRPC's errors as a cause and a remedy.
#ifndef BOARDBENCH_COORDINATOR_TRANSPORT_LINK_ERRORS_H_
#define BOARDBENCH_COORDINATOR_TRANSPORT_LINK_ERRORS_H_

#include "absl/status/status.h"
#include "coordinator/fleet/fleet.h"

namespace boardbench {

// Keeps the code.
absl::Status ExplainCallError(const absl::Status& error, const Device& device);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_TRANSPORT_LINK_ERRORS_H_
