#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/access.h"

namespace boardbench {
namespace {

class RevokeCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "NAME", "", holder_,
              "As it was granted; `main` replaces this lab's own")
        ->required();
    command.add_flag("--force", force_,
                     "Even if the lab has no record of that name");
  }

  CommandResult Run(const Lab& lab) override {
    return RevokeAccess(lab, holder_, force_);
  }

  std::string holder_;
  bool force_ = false;
};

const bool kRevokeCommand = RegisterCommand<RevokeCommand>(
    120, "revoke", "Shut out a coordinator's credentials, and end its jobs");

}  // namespace
}  // namespace boardbench
