// fleet.toml: the lab's devices.
#ifndef BOARDBENCH_COORDINATOR_CONFIG_FLEET_H_
#define BOARDBENCH_COORDINATOR_CONFIG_FLEET_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace boardbench {

// This machine, through an agent that the coordinator starts for itself.
inline constexpr char kLocalDevice[] = "local";

struct Device {
  std::string name;
  // HOST:PORT; empty for the local device.
  std::string address;
  std::vector<std::string> tags;

  bool is_local() const { return name == kLocalDevice; }
};

// All errors are InvalidArgument; those about a file have its name and line.
absl::Status CheckDevice(const Device& device);

absl::StatusOr<std::vector<Device>> ParseFleet(std::string_view bytes,
                                               const std::string& file_name);

// The file with `device` added, or with its new address if it has that name
// already. Comments and layout stay.
absl::StatusOr<std::string> FleetWith(const Device& device,
                                      std::string_view bytes,
                                      const std::string& file_name);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CONFIG_FLEET_H_
