#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/runs/resume.h"

namespace boardbench::commands {
namespace {

class ResumeCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "RUN", "", run_,
                   "An id, the start of one, a label, latest or latest~N [the "
                   "latest that is unfinished]");
    cli::AddFollowFlags(command, options_);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return runs::ResumeRun(lab, run_, options_);
  }

  std::string run_;
  runs::FollowOptions options_;
};

const bool kResumeCommand = cli::RegisterCommand<ResumeCommand>(
    20, "resume", "Complete a run that was detached or interrupted");

}  // namespace
}  // namespace boardbench::commands
