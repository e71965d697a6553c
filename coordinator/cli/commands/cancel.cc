#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/runs/cancel.h"

namespace boardbench::commands {
namespace {

class CancelCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(
        command, "RUN", "", run_,
        "An id, the start of one, a label, latest or latest~N [latest]");
    cli::AddOption(command, "--on", "SELECTOR", on_,
                   "Only on these devices; without RUN, anyone's jobs there");
    command.add_flag("--discard", discard_,
                     "Delete the run's uncollected results from those devices");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return runs::CancelJobs(lab, run_, on_, discard_);
  }

  std::string run_;
  std::vector<std::string> on_;
  bool discard_ = false;
};

const bool kCancelCommand = cli::RegisterCommand<CancelCommand>(
    30, "cancel", "End a run's jobs, or every job on some devices");

}  // namespace
}  // namespace boardbench::commands
