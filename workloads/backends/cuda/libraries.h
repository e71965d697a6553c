// Loads NVIDIA's libraries at run time. They are never unloaded.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_LIBRARIES_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_LIBRARIES_H_

#include <string>

#include "absl/status/statusor.h"
#include "workloads/backends/cuda/driver_api.h"

namespace boardbench::cuda {

// Sets the environment that the libraries read, so call it before other
// threads start. An error is Unsupported.
absl::StatusOr<Driver> LoadDriver();

// `file` is found as the loader finds any library, or else in the Toolkit's
// folders. NotFound means that there is no such file anywhere.
absl::StatusOr<CublasFunctions> LoadCublas(const std::string& file);

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_LIBRARIES_H_
