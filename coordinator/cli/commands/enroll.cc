#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/access.h"

namespace boardbench {
namespace {

class EnrollCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "NAME", "", device_.name, "The device's name")
        ->required();
    AddOption(command, "--address", "HOST:PORT", device_.address,
              "Where its agent will listen")
        ->required();
    AddOption(command, "--out", "DIR", out_, "A folder for its credentials")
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

  CommandResult Run(const Lab& lab) override {
    device_.via_ssh = via_ == "ssh";
    return EnrollDevice(lab, device_, out_);
  }

  Device device_;
  std::string via_;
  std::string out_;
};

const bool kEnrollCommand = RegisterCommand<EnrollCommand>(
    80, "enroll", "Add a device to the fleet and write its credentials");

}  // namespace
}  // namespace boardbench
