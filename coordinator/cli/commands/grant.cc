#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/access.h"

namespace boardbench::commands {
namespace {

class GrantCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "NAME", "", holder_, "Who they are for")
        ->required();
    cli::AddOption(command, "--out", "DIR", out_,
                   "A folder, which becomes their lab")
        ->required();
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::GrantAccess(lab, holder_, out_);
  }

  std::string holder_;
  std::string out_;
};

const bool kGrantCommand = cli::RegisterCommand<GrantCommand>(
    70, "grant",
    "Give another person or a CI runner credentials for this fleet");

}  // namespace
}  // namespace boardbench::commands
