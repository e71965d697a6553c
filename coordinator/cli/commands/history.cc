#include "coordinator/archive/show_history.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench {
namespace {

class HistoryCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    command
        .add_option("CASE", options_.cases,
                    "A case's name, label or id, or a glob [all, in brief]")
        ->type_name("");
    AddOption(command, "--on", "SELECTOR", options_.on,
              "Names, globs and tags, joined by commas [every device]");
    AddOption(command, "--last", "N", options_.last,
              "How many runs to go back [50]")
        ->transform(WholeNumber());
    AddJsonFlag(command, options_.json);
  }

  CommandResult Run(const Lab& lab) override {
    return ShowHistory(lab, options_);
  }

  HistoryOptions options_;
};

const bool kHistoryCommand = RegisterCommand<HistoryCommand>(
    190, "history", "Show cases over time, and where they changed");

}  // namespace
}  // namespace boardbench
