#include "coordinator/lookout/watch.h"

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class WatchCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "RUN", "", options_.run,
                   "An id, the start of one, a label or latest [all that are "
                   "in progress]");
    cli::AddSelector(command, options_.on);
    command.add_flag("--json", options_.json,
                     "Print how things stand as JSON, and leave");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return lookout::Watch(lab, options_);
  }

  lookout::WatchOptions options_;
};

const bool kWatchCommand = cli::RegisterCommand<WatchCommand>(
    15, "watch", "Show the runs in progress, whoever started them");

}  // namespace
}  // namespace boardbench::commands
