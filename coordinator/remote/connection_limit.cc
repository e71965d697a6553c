#include "coordinator/remote/connection_limit.h"

#include <sys/resource.h>

#include <algorithm>
#include <functional>

#include "absl/algorithm/container.h"

namespace boardbench::remote {
namespace {

// For the store, gRPC, a file being sent, and connections being closed.
constexpr rlim_t kKeptFree = 48;

constexpr size_t kMostHandshakes = 32;
constexpr Seconds kLongestStandstill{1};

rlim_t DescriptorsFor(const fleet::Device& device) {
  return 1 + (device.via_ssh ? 3 : 0) + (device.power_command.empty() ? 0 : 1);
}

}  // namespace

void AllowManyConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

size_t MostConnections(const std::vector<fleet::Device>& devices) {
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

bool HandshakeWindow::HasRoom() {
  if (clock_.Now() - last_change_ > kLongestStandstill) awaited_.clear();
  return awaited_.size() < kMostHandshakes;
}

void HandshakeWindow::Begin(const std::string& device) {
  awaited_.insert(device);
  last_change_ = clock_.Now();
}

void HandshakeWindow::End(const std::string& device) {
  if (awaited_.erase(device) > 0) last_change_ = clock_.Now();
}

}  // namespace boardbench::remote
