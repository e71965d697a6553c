#include "coordinator/dispatch/connection_limit.h"

#include <sys/resource.h>

#include <algorithm>
#include <functional>

#include "absl/algorithm/container.h"

namespace boardbench {
namespace {

// For the store, gRPC, a file being sent, and connections being closed.
constexpr rlim_t kKeptFree = 48;

rlim_t DescriptorsFor(const Device& device) {
  return 1 + (device.via_ssh ? 3 : 0) + (device.power_command.empty() ? 0 : 1);
}

}  // namespace

void AllowManyConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

size_t MostConnections(const std::vector<Device>& devices) {
  rlimit files{.rlim_cur = RLIM_INFINITY};
  getrlimit(RLIMIT_NOFILE, &files);
  std::vector<rlim_t> needs(devices.size());
  absl::c_transform(devices, needs.begin(), DescriptorsFor);
  absl::c_sort(needs, std::greater());
  size_t count = 0;
  for (rlim_t used = kKeptFree; count < needs.size(); ++count) {
    used += needs[count];
    if (used > files.rlim_cur) break;
  }
  return std::max<size_t>(count, 1);
}

}  // namespace boardbench
