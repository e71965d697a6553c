#include <iostream>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/rpc/address.h"
#include "coordinator/cli/commands.h"

namespace boardbench {

CommandResult EnrollCommand(const Lab& lab, const Device& device,
                            const std::string& out) {
  ASSIGN_OR_RETURN(const std::optional<std::string> earlier,
                   lab.Enroll(device, out));
  ASSIGN_OR_RETURN(const HostPort address, ParseHostPort(device.address));
  if (!earlier) {
    std::cout << "Added " << device.name << " to "
              << Printable(lab.fleet_path().string()) << ".\n";
  } else if (*earlier != device.address) {
    std::cout << device.name
              << " was in the fleet already; its address has changed from "
              << *earlier << " to " << device.address << ".\n";
  } else {
    std::cout << device.name
              << " was in the fleet already, and has new credentials.\n";
  }
  std::cout << "Its credentials are in " << Printable(out)
            << ". Copy that folder to the device, and start there:\n\n"
            << "  boardbench-agent serve --dir FOLDER --listen "
            << (device.via_ssh                  ? "127.0.0.1"
                : address.host.starts_with('[') ? "[::]"
                                                : "0.0.0.0")
            << ":" << address.port << "\n";
  return ExitCode::kDone;
}

}  // namespace boardbench
