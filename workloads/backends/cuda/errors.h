// The driver's errors, each with its cause and its remedy.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ERRORS_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ERRORS_H_

#include <string>

#include "absl/status/status.h"
#include "common/os/files.h"
#include "workloads/backends/cuda/driver_api.h"

namespace boardbench::cuda {

// `doing` is such as "launching a kernel".
absl::Status DriverError(const Driver& driver, int result,
                         const std::string& doing);

// For a driver that does not start. It reports a GPU that the user may not open
// as no GPU at all, so this looks at the device files under `root`.
absl::Status StartError(const Driver& driver, int result, const os::Path& root);

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_ERRORS_H_
