#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/status.h"

namespace boardbench {
namespace {

class StatusCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddSelector(command, on_);
    AddJsonFlag(command, json_);
  }

  CommandResult Run(const Lab& lab) override {
    return ShowStatus(lab, on_, json_);
  }

  std::vector<std::string> on_;
  bool json_ = false;
};

const bool kStatusCommand = RegisterCommand<StatusCommand>(
    90, "status", "Ask each device what it is and what it is doing");

}  // namespace
}  // namespace boardbench
