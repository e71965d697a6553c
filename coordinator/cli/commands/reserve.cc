#include "coordinator/devices/reserve.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class ReserveCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "DEVICE", "", options_.selector,
                   "Names, globs and tags, joined by commas")
        ->required();
    CLI::Option* length = cli::AddOption(
        command, "--for", "TIME", options_.length,
        "How long, from its turn; reserving again sets a new time");
    CLI::Option* no_wait = command.add_flag(
        "--no-wait", options_.no_wait, "Take a place in the queue and leave");
    CLI::Option* release =
        command.add_flag("--release", options_.release, "Give it back")
            ->excludes(length, no_wait);
    command.add_flag("--force", options_.force, "Release anyone's reservation")
        ->needs(release);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::ReserveDevices(lab, options_);
  }

  devices::ReserveOptions options_;
};

const bool kReserveCommand = cli::RegisterCommand<ReserveCommand>(
    110, "reserve", "Keep a device free of jobs, for manual work");

}  // namespace
}  // namespace boardbench::commands
