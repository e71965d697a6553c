#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/access.h"

namespace boardbench {
namespace {

class GrantCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "NAME", "", holder_, "Who they are for")->required();
    AddOption(command, "--out", "DIR", out_,
              "A folder, which becomes their lab")
        ->required();
  }

  CommandResult Run(const Lab& lab) override {
    return GrantAccess(lab, holder_, out_);
  }

  std::string holder_;
  std::string out_;
};

const bool kGrantCommand = RegisterCommand<GrantCommand>(
    70, "grant",
    "Give another person or a CI runner credentials for this fleet");

}  // namespace
}  // namespace boardbench
