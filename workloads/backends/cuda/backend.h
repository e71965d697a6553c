// The back end that runs a workload on an NVIDIA GPU.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_BACKEND_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_BACKEND_H_

#include <memory>
#include <string>

#include "common/base/clock.h"
#include "common/os/files.h"
#include "workloads/backends/backend.h"

namespace boardbench::cuda {

// `root` is where /proc and /dev are found: "/" outside tests. The workload is
// given now so that its memory can be weighed before the context takes any.
std::unique_ptr<backends::Backend> MakeCudaBackend(const std::string& workload,
                                                   const os::Path& root,
                                                   const Clock& clock);

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_BACKEND_H_
