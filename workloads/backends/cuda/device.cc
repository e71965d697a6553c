#include "workloads/backends/cuda/device.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/backends/backend.h"
#include "workloads/backends/cuda/errors.h"
#include "workloads/backends/cuda/libraries.h"

namespace boardbench::cuda {
namespace {

// What the kernels are compiled for: PTX 6.3 and sm_50.
constexpr int kOldestDriver = 10000;
constexpr int kOldestCapability = 5;

absl::Status Describe(int index, Device& device) {
  const Driver& driver = device.driver;
  const auto check = [&](int result) {
    return result == kSuccess
               ? absl::OkStatus()
               : DriverError(driver, result, "asking what the GPU is");
  };
  RETURN_IF_ERROR(check(driver.version(&device.driver_version)));
  RETURN_IF_ERROR(check(driver.device(&device.id, index)));
  char name[256] = {};
  RETURN_IF_ERROR(check(driver.device_name(name, sizeof name - 1, device.id)));
  device.name = ValidUtf8(name);
  for (const auto& [value, attribute] :
       {std::pair{&device.capability_major, kCapabilityMajor},
        {&device.capability_minor, kCapabilityMinor},
        {&device.multiprocessors, kMultiprocessors},
        {&device.integrated, kIntegrated},
        {&device.can_map_host_memory, kCanMapHostMemory}}) {
    RETURN_IF_ERROR(check(driver.attribute(value, attribute, device.id)));
  }
  return absl::OkStatus();
}

}  // namespace

std::string Device::capability() const {
  return absl::StrCat(capability_major, ".", capability_minor);
}

std::string Device::cuda_version() const {
  return absl::StrCat(driver_version / 1000, ".", driver_version % 1000 / 10);
}

absl::StatusOr<Device> FindDevice(int index, const os::Path& root) {
  Device device;
  ASSIGN_OR_RETURN(device.driver, LoadDriver());
  int count = 0;
  int result = device.driver.init(0);
  if (result == kSuccess) result = device.driver.device_count(&count);
  if (result == kSuccess && count == 0) result = kNoDevice;
  if (result != kSuccess) return StartError(device.driver, result, root);
  if (index >= count) {
    return backends::Unsupported(
        absl::StrCat("gpu = ", index, ", but the device has ",
                     Count(count, "GPU"), "; they are numbered from 0"));
  }
  RETURN_IF_ERROR(Describe(index, device));
  if (device.driver_version < kOldestDriver) {
    return backends::Unsupported(absl::StrCat(
        "the driver is for CUDA ", device.cuda_version(),
        "; upgrade it to 10.0 or later (JetPack 4.2 on a Jetson)"));
  }
  if (device.capability_major < kOldestCapability) {
    return backends::Unsupported(
        absl::StrCat(device.name, " has compute capability ",
                     device.capability(), "; use a GPU with 5.0 or more"));
  }
  return device;
}

}  // namespace boardbench::cuda
