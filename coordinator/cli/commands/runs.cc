#include "coordinator/archive/run_list.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench {
namespace {

class RunsCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override { AddJsonFlag(command, json_); }

  CommandResult Run(const Lab& lab) override { return ShowRuns(lab, json_); }

  bool json_ = false;
};

const bool kRunsCommand = RegisterCommand<RunsCommand>(
    180, "runs", "List the stored runs, newest first");

}  // namespace
}  // namespace boardbench
