// Finds a GPU and learns what it is, without making a context on it.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_DEVICE_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_DEVICE_H_

#include <string>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "workloads/backends/cuda/driver_api.h"

namespace boardbench::cuda {

struct Device {
  Driver driver;
  // 10020 is CUDA 10.2.
  int driver_version = 0;
  int id = 0;
  std::string name;
  int capability_major = 0;
  int capability_minor = 0;
  int multiprocessors = 0;
  // It shares the host's memory, as a Jetson's does.
  int integrated = 0;
  int can_map_host_memory = 0;

  std::string capability() const;
  std::string cuda_version() const;
};

// `root` is where /dev is found: "/" outside tests.
absl::StatusOr<Device> FindDevice(int index, const os::Path& root);

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_DEVICE_H_
