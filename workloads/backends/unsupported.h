// How a back end declines a case.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_UNSUPPORTED_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_UNSUPPORTED_H_

#include <string>

#include "absl/status/status.h"

namespace boardbench {

// The error for a case that this device cannot run. Any other fails the case.
inline absl::Status Unsupported(const std::string& reason) {
  return absl::UnimplementedError(reason);
}

}  // namespace boardbench

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_UNSUPPORTED_H_
