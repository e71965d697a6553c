#include "workloads/backends/cuda/errors.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "workloads/backends/backend.h"

namespace boardbench::cuda {
namespace {

std::string ErrorName(const Driver& driver, int result) {
  const char* name = nullptr;
  if (driver.error_name(result, &name) == kSuccess && name != nullptr) {
    return name;
  }
  return absl::StrCat("CUDA error ", result);
}

const char* Advice(int result) {
  switch (result) {
    case kOutOfMemory:
      return "the GPU is out of memory; make the case smaller, or stop other "
             "programs that use the GPU";
    case kDeviceUnavailable:
      return "another program has the GPU to itself; stop it, or choose "
             "another with gpu = N";
    case kNoPtxCompiler:
      return "the driver's PTX compiler is missing; install "
             "libnvidia-ptxjitcompiler, which comes with the driver";
    case kInvalidPtx:
      return "the driver rejects boardbench's kernels; report this with the "
             "driver's version";
    case kOutOfResources:
      return "the kernel needs more registers than this GPU has; report this "
             "with the GPU's name";
    case kLaunchTimeout:
      return "the driver's watchdog stopped a kernel; make the case smaller, "
             "choose a faster power mode, or stop the desktop";
    case kDriverMismatch:
      return "the driver's library and kernel module differ in version; "
             "reboot, or install the driver again";
    default:
      return "look for the GPU's messages in dmesg, and check its power "
             "supply and cooling";
  }
}

// Not by getgrgid, whose modules may not suit the C library that we ship.
std::string GroupName(const os::Path& root, gid_t group) {
  const std::string groups = os::ReadFile(root / "etc/group").value_or("");
  for (const absl::string_view line : absl::StrSplit(groups, '\n')) {
    const std::vector<std::string> fields = absl::StrSplit(line, ':');
    if (fields.size() > 2 && fields[2] == absl::StrCat(group)) return fields[0];
  }
  return absl::StrCat(group);
}

std::optional<std::string> WhyForbidden(const os::Path& root) {
  std::vector<std::string> files = {"dev/nvmap", "dev/nvhost-ctrl-gpu",
                                    "dev/nvgpu/igpu0/ctrl", "dev/nvidiactl",
                                    "dev/nvidia0"};
  // Off a Jetson, CUDA does not need this one.
  if (access((root / "dev/nvmap").c_str(), F_OK) == 0) {
    files.emplace_back("dev/dri/renderD128");
  }
  for (const std::string& file : files) {
    const os::Path path = root / file;
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 ||
        faccessat(AT_FDCWD, path.c_str(), R_OK | W_OK, AT_EACCESS) == 0 ||
        errno != EACCES) {
      continue;
    }
    const std::string group = GroupName(root, status.st_gid);
    return absl::StrCat("the agent's user may not open /", file,
                        "; add it to the group ", group, " (sudo usermod -aG ",
                        group, " USER) and restart the agent");
  }
  return std::nullopt;
}

}  // namespace

absl::Status DriverError(const Driver& driver, int result,
                         const std::string& doing) {
  return absl::InternalError(absl::StrCat(
      doing, " failed with ", ErrorName(driver, result), ": ", Advice(result)));
}

absl::Status StartError(const Driver& driver, int result,
                        const os::Path& root) {
  if (result == kStubLibrary) {
    return backends::Unsupported(
        "no CUDA driver: libcuda.so.1 is the Toolkit's stub for linking; take "
        "its stubs folder off the library path, and install the driver");
  }
  if (const auto reason = WhyForbidden(root)) {
    return absl::PermissionDeniedError(*reason);
  }
  if (result == kNoDevice) {
    return backends::Unsupported(
        "no GPU: the CUDA driver finds none; if there is one, check that its "
        "kernel module is loaded and that CUDA_VISIBLE_DEVICES shows it");
  }
  return DriverError(driver, result, "starting the CUDA driver");
}

}  // namespace boardbench::cuda
