#include "coordinator/archive/gate.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench {
namespace {

class CompareCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(
        command, "OLD", "", options_.old_run,
        "A run or a results.json; alone, its paired variants are compared")
        ->required();
    AddOption(command, "NEW", "", options_.new_run, "A run or a results.json");
    AddGateFlags(
        command, options_.gate,
        "Exit with 3 if a case is surely slower, and by more than this");
    command.add_flag("--no-history", options_.no_history,
                     "Do not learn from stored runs how much runs vary");
    AddJsonFlag(command, options_.json);
  }

  CommandResult Run(const Lab& lab) override {
    return ShowChanges(lab, options_);
  }

  CompareOptions options_;
};

const bool kCompareCommand = RegisterCommand<CompareCommand>(
    200, "compare", "Say which cases became faster or slower, and gate on it");

}  // namespace
}  // namespace boardbench
