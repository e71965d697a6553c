#include "coordinator/archive/show_history.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class HistoryCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    command
        .add_option("CASE", options_.cases,
                    "A case's name, label or id, or a glob [all, in brief]")
        ->type_name("");
    cli::AddOption(command, "--on", "SELECTOR", options_.on,
                   "Names, globs and tags, joined by commas [every device]");
    cli::AddOption(command, "--last", "N", options_.last,
                   "How many runs to go back [50]")
        ->transform(cli::WholeNumber());
    cli::AddJsonFlag(command, options_.json);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return archive::ShowHistory(lab, options_);
  }

  archive::HistoryOptions options_;
};

const bool kHistoryCommand = cli::RegisterCommand<HistoryCommand>(
    190, "history", "Show cases over time, and where they changed");

}  // namespace
}  // namespace boardbench::commands
