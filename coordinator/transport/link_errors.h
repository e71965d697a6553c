// gRPC's errors as a cause and a remedy.
#ifndef BOARDBENCH_COORDINATOR_TRANSPORT_LINK_ERRORS_H_
#define BOARDBENCH_COORDINATOR_TRANSPORT_LINK_ERRORS_H_

#include "absl/status/status.h"
#include "coordinator/fleet/fleet.h"

namespace boardbench::transport {

// Keeps the code.
absl::Status ExplainCallError(const absl::Status& error,
                              const fleet::Device& device);

}  // namespace boardbench::transport

#endif  // BOARDBENCH_COORDINATOR_TRANSPORT_LINK_ERRORS_H_
