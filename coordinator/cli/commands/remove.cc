#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/rollout.h"

namespace boardbench {
namespace {

class RemoveCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "SELECTOR", "", options_.targets.hosts,
              "Names, globs or tags")
        ->allow_extra_args()
        ->required();
    command.add_flag(
        "--forget", forget_,
        "Only take them out of the fleet, as for a board that is gone");
    AddLoginFlags(command, options_);
  }

  CommandResult Run(const Lab& lab) override {
    return RemoveAgents(lab, options_, forget_);
  }

  DeployOptions options_;
  bool forget_ = false;
};

const bool kRemoveCommand = RegisterCommand<RemoveCommand>(
    50, "remove",
    "Uninstall devices and take them out of the fleet; their results stay");

}  // namespace
}  // namespace boardbench
