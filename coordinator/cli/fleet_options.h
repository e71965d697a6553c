// The command lines that concern the devices.
#ifndef BOARDBENCH_COORDINATOR_CLI_FLEET_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_FLEET_OPTIONS_H_

#include <string>
#include <vector>

#include "coordinator/cli/commands.h"
#include "coordinator/cli/options.h"

namespace boardbench {

class FleetCommandLines {
 public:
  void AddAll(const AddCommand& add) {
    AddEnroll(add);
    AddStatus(add);
    AddDoctor(add);
  }

 private:
  void AddEnroll(const AddCommand& add) {
    CLI::App& command =
        add("enroll", "Add a device to the fleet and write its credentials",
            [this](const Lab& lab) {
              device_.via_ssh = via_ == "ssh";
              return EnrollCommand(lab, device_, credentials_);
            });
    AddOption(command, "NAME", "", device_.name, "The device's name")
        ->required();
    AddOption(command, "--address", "HOST:PORT", device_.address,
              "Where its agent will listen")
        ->required();
    AddOption(command, "--out", "DIR", credentials_,
              "A folder for its credentials")
        ->required();
    AddOption(command, "--tag", "TAG", device_.tags,
              "A tag to select it by; may be repeated")
        ->delimiter(',');
    AddOption(command, "--price", "NUMBER", device_.price,
              "What it costs, for work per unit of money in reports");
    AddVia(
        command, via_,
        "Reach it through a tunnel to its loopback, or at its port [direct]");
  }

  void AddStatus(const AddCommand& add) {
    CLI::App& command =
        add("status", "Ask each device what it is and what it is doing",
            [this](const Lab& lab) { return StatusCommand(lab, on_, json_); });
    AddSelector(command, on_);
    command.add_flag("--json", json_, "Print JSON");
  }

  void AddDoctor(const AddCommand& add) {
    CLI::App& command = add(
        "doctor",
        "Find what would spoil each device's measurements, and how to mend it",
        [this](const Lab& lab) { return DoctorCommand(lab, on_, json_); });
    AddSelector(command, on_);
    command.add_flag("--json", json_, "Print JSON");
  }

  Device device_;
  std::string via_;
  std::string credentials_;
  std::vector<std::string> on_;
  bool json_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_FLEET_OPTIONS_H_
