#include "coordinator/archive/prune.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/nightly/upkeep.h"

namespace boardbench::commands {
namespace {

class PruneCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    command.add_option("RUN", options_.runs, "Delete these runs")
        ->type_name("");
    cli::AddOption(command, "--older-than", "AGE", options_.older_than,
                   "Delete runs older than this, such as 90d, 4w or 12h");
    cli::AddOption(command, "--keep", "N", options_.keep,
                   "Delete all but the newest N runs")
        ->transform(cli::WholeNumber());
    command.add_flag("--labelled", options_.labelled,
                     "Do not spare runs that have a label");
    command.add_flag("--unfinished", options_.unfinished,
                     "Do not spare runs that could be resumed");
    command.add_flag("--dry-run", options_.dry_run,
                     "Only list what would be deleted");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    // Every night has a label.
    if (options_.labelled && options_.runs.empty()) {
      ASSIGN_OR_RETURN(options_.references, nightly::AllReferenceRuns(lab));
    }
    return archive::PruneRuns(lab, options_);
  }

  archive::PruneOptions options_;
};

const bool kPruneCommand = cli::RegisterCommand<PruneCommand>(
    210, "prune", "Delete old runs, and free their disk space");

}  // namespace
}  // namespace boardbench::commands
