#include "coordinator/archive/run_list.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class RunsCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddJsonFlag(command, json_);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return archive::ShowRuns(lab, json_);
  }

  bool json_ = false;
};

const bool kRunsCommand = cli::RegisterCommand<RunsCommand>(
    180, "runs", "List the stored runs, newest first");

}  // namespace
}  // namespace boardbench::commands
