#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/rollout.h"

namespace boardbench {
namespace {

class LogsCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "DEVICE", "", log_.device, "The device's name")
        ->required();
    AddOption(command, "-n,--lines", "N", log_.lines,
              "How many of the last lines [100]")
        ->check(CLI::Range(0, 1'000'000).description(""));
    command.add_flag("-f,--follow", log_.follow, "Keep showing new lines");
    AddLoginFlags(command, options_);
  }

  CommandResult Run(const Lab& lab) override {
    return ShowLog(lab, options_, log_);
  }

  DeployOptions options_;
  LogOptions log_;
};

const bool kLogsCommand = RegisterCommand<LogsCommand>(
    60, "logs", "Show the log of a device's agent");

}  // namespace
}  // namespace boardbench
