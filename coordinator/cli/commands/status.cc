#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/status.h"

namespace boardbench::commands {
namespace {

class StatusCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddSelector(command, on_);
    cli::AddJsonFlag(command, json_);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::ShowStatus(lab, on_, json_);
  }

  std::vector<std::string> on_;
  bool json_ = false;
};

const bool kStatusCommand = cli::RegisterCommand<StatusCommand>(
    90, "status", "Ask each device what it is and what it is doing");

}  // namespace
}  // namespace boardbench::commands
