// fleet.toml: the lab's devices.
#ifndef BOARDBENCH_COORDINATOR_FLEET_FLEET_H_
#define BOARDBENCH_COORDINATOR_FLEET_FLEET_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace boardbench::fleet {

// This machine, through an agent that the coordinator starts for itself.
inline constexpr char kLocalDevice[] = "local";

// How to log in to a board.
struct SshLogin {
  // [USER@]HOST; empty for a device that `boardbench deploy` did not install.
  std::string destination;
  // Pairs of -i, -p, -o, -F or -J and a value.
  std::vector<std::string> options;

  bool operator==(const SshLogin&) const = default;
};

// How `boardbench deploy` sets a board's agent up.
struct ServiceSettings {
  bool no_root = false;
  std::string run_as;
  std::string python;
  // NAME=VALUE.
  std::vector<std::string> env;
  bool allow_commands = false;
  // These install the power service; control includes the sensors.
  bool allow_sensors = false;
  bool allow_power_control = false;

  bool operator==(const ServiceSettings&) const = default;
};

struct Device {
  std::string name;
  // HOST:PORT; empty for the local device.
  std::string address;
  std::vector<std::string> tags;
  // The agent is reached on the board's own loopback, through ssh.
  bool via_ssh = false;
  SshLogin ssh;
  ServiceSettings service;
  // Run on the coordinator; it prints an external meter's watts.
  std::vector<std::string> power_command;
  std::optional<double> price;
  // In capitals; may be empty. A fleet keeps to one.
  std::string currency;

  bool is_local() const { return name == kLocalDevice; }
  bool operator==(const Device&) const = default;
};

// All errors are InvalidArgument; those about a file have its name and line.
absl::Status CheckDevice(const Device& device);

absl::Status CheckDestination(const std::string& destination);

absl::StatusOr<std::vector<Device>> ParseFleet(std::string_view bytes,
                                               const std::string& file_name);

// The file with `device` added, or with its new address if it has that name
// already. Comments and layout stay.
absl::StatusOr<std::string> FleetWith(const Device& device,
                                      std::string_view bytes,
                                      const std::string& file_name);

// The same, but every key of a known device becomes that of `device`.
absl::StatusOr<std::string> FleetWithExactly(const Device& device,
                                             std::string_view bytes,
                                             const std::string& file_name);

// The file without that device. Comments stay, even those about it.
absl::StatusOr<std::string> FleetWithout(const std::string& name,
                                         std::string_view bytes,
                                         const std::string& file_name);

}  // namespace boardbench::fleet

#endif  // BOARDBENCH_COORDINATOR_FLEET_FLEET_H_
