// The `cpu` back end.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CPU_BACKEND_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CPU_BACKEND_H_

#include <memory>

#include "common/os/files.h"
#include "workloads/backends/backend.h"

namespace boardbench::cpu {

// `root` is where /proc and /sys are found: "/" outside tests.
std::unique_ptr<backends::Backend> MakeCpuBackend(const os::Path& root);

}  // namespace boardbench::cpu

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CPU_BACKEND_H_
