#include "coordinator/devices/access.h"

#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/rpc/address.h"
#include "coordinator/devices/reach.h"

namespace boardbench::devices {
namespace {

// Empty if the device has the lab's revocations on its disk.
std::string WhyNotInForce(const Answer& answer) {
  if (!answer.description.ok())
    return std::string(answer.description.status().message());
  return answer.description->revocations_error();
}

}  // namespace

console::CommandResult RevokeAccess(const lab::Lab& lab,
                                    const std::string& holder, bool force) {
  RETURN_IF_ERROR(lab.Prepare());
  const std::vector<std::string> holders = lab.keys().Holders();
  if (!force &&
      !absl::c_linear_search(holders, absl::AsciiStrToLower(holder))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "this lab has no record of granting credentials to \"", holder,
        "\", and --force would revoke the name all the same; ",
        SuggestName(holder, holders)));
  }
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  RETURN_IF_ERROR(lab.Revoke(holder));
  std::cout << "Revoked the credentials issued to " << holder << " so far.\n";
  if (fleet.empty()) return console::ExitCode::kDone;
  // Every greeting carries the revocations.
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   Survey(lab, {}, remote::Detail::kFacts));
  size_t untold = 0;
  for (const Answer& answer : answers) {
    if (answer.device.is_local()) continue;
    const std::string why = WhyNotInForce(answer);
    if (!why.empty()) ++untold;
    std::cout << answer.device.name << ": "
              << (why.empty() ? "refuses them"
                              : "may still accept them: " + Printable(why))
              << "\n";
  }
  if (untold == 0) return console::ExitCode::kDone;
  std::cout << "Any command that reaches a device tells it. Run `boardbench "
               "status` once that is mended.\n";
  return console::ExitCode::kFailed;
}

console::CommandResult EnrollDevice(const lab::Lab& lab,
                                    const fleet::Device& device,
                                    const std::string& out) {
  ASSIGN_OR_RETURN(const std::optional<std::string> earlier,
                   lab.Enroll(device, out));
  ASSIGN_OR_RETURN(const rpc::HostPort address,
                   rpc::ParseHostPort(device.address));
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
  return console::ExitCode::kDone;
}

console::CommandResult GrantAccess(const lab::Lab& lab,
                                   const std::string& holder,
                                   const std::string& out) {
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  RETURN_IF_ERROR(lab.Grant(holder, out));
  std::cout << Printable(out) << " is a lab for " << holder << ", with "
            << Count(fleet.size(), "device")
            << " and a key of its own.\nHand it over privately, to be used "
               "with --lab or $BOARDBENCH_LAB.\n";
  if (absl::c_any_of(fleet, std::mem_fn(&fleet::Device::via_ssh))) {
    std::cout << "For the devices behind a tunnel, " << holder
              << " needs an ssh login too: see `ssh` and `ssh_options` in its "
                 "fleet.toml.\n";
  }
  if (absl::c_any_of(fleet, [](const fleet::Device& device) {
        return !device.service.env.empty();
      })) {
    std::cout << "Its fleet.toml has the devices' `env` values too, with any "
                 "secrets among them.\n";
  }
  return console::ExitCode::kDone;
}

}  // namespace boardbench::devices
