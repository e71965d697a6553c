#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/access.h"

namespace boardbench::commands {
namespace {

class EnrollCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "NAME", "", device_.name, "The device's name")
        ->required();
    cli::AddOption(command, "--address", "HOST:PORT", device_.address,
                   "Where its agent will listen")
        ->required();
    cli::AddOption(command, "--out", "DIR", out_,
                   "A folder for its credentials")
        ->required();
    cli::AddOption(command, "--tag", "TAG", device_.tags,
                   "A tag to select it by; may be repeated")
        ->delimiter(',');
    cli::AddOption(command, "--price", "NUMBER", device_.price,
                   "What it costs, for work per unit of money in reports");
    cli::AddVia(
        command, via_,
        "Reach it through a tunnel to its loopback, or at its port [direct]");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    device_.via_ssh = via_ == "ssh";
    return devices::EnrollDevice(lab, device_, out_);
  }

  fleet::Device device_;
  std::string via_;
  std::string out_;
};

const bool kEnrollCommand = cli::RegisterCommand<EnrollCommand>(
    80, "enroll", "Add a device to the fleet and write its credentials");

}  // namespace
}  // namespace boardbench::commands
