#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/access.h"

namespace boardbench::commands {
namespace {

class RevokeCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "NAME", "", holder_,
                   "As it was granted; `main` replaces this lab's own")
        ->required();
    command.add_flag("--force", force_,
                     "Even if the lab has no record of that name");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::RevokeAccess(lab, holder_, force_);
  }

  std::string holder_;
  bool force_ = false;
};

const bool kRevokeCommand = cli::RegisterCommand<RevokeCommand>(
    120, "revoke", "Shut out a coordinator's credentials, and end its jobs");

}  // namespace
}  // namespace boardbench::commands
