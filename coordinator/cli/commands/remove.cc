#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/rollout.h"

namespace boardbench::commands {
namespace {

class RemoveCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "SELECTOR", "", options_.targets.hosts,
                   "Names, globs or tags")
        ->allow_extra_args()
        ->required();
    command.add_flag(
        "--forget", forget_,
        "Only take them out of the fleet, as for a board that is gone");
    cli::AddLoginFlags(command, options_);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::RemoveAgents(lab, options_, forget_);
  }

  devices::DeployOptions options_;
  bool forget_ = false;
};

const bool kRemoveCommand = cli::RegisterCommand<RemoveCommand>(
    50, "remove",
    "Uninstall devices and take them out of the fleet; their results stay");

}  // namespace
}  // namespace boardbench::commands
