#include "coordinator/archive/gate.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class CompareCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(
        command, "OLD", "", options_.old_run,
        "A run or a results.json; alone, its paired variants are compared")
        ->required();
    cli::AddOption(command, "NEW", "", options_.new_run,
                   "A run or a results.json");
    cli::AddGateFlags(command, options_.gate,
                      "Exit with 3 if a case is worse by more than this, and "
                      "with 4 if that cannot be told");
    command.add_flag("--no-history", options_.no_history,
                     "Do not learn from stored runs how much runs vary");
    cli::AddJsonFlag(command, options_.json);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return archive::ShowChanges(lab, options_);
  }

  archive::CompareOptions options_;
};

const bool kCompareCommand = cli::RegisterCommand<CompareCommand>(
    200, "compare", "Say which cases became faster or slower, and gate on it");

}  // namespace
}  // namespace boardbench::commands
