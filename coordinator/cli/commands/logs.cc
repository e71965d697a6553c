#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/rollout.h"

namespace boardbench::commands {
namespace {

class LogsCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "DEVICE", "", log_.device, "The device's name")
        ->required();
    cli::AddOption(command, "-n,--lines", "N", log_.lines,
                   "How many of the last lines [100]")
        ->check(CLI::Range(0, 1'000'000).description(""));
    command.add_flag("-f,--follow", log_.follow, "Keep showing new lines");
    cli::AddLoginFlags(command, options_);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::ShowLog(lab, options_, log_);
  }

  devices::DeployOptions options_;
  devices::LogOptions log_;
};

const bool kLogsCommand = cli::RegisterCommand<LogsCommand>(
    60, "logs", "Show the log of a device's agent");

}  // namespace
}  // namespace boardbench::commands
