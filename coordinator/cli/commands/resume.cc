#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/runs/resume.h"

namespace boardbench {
namespace {

class ResumeCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "RUN", "", run_,
              "An id, the start of one, a label, latest or latest~N [the "
              "latest that is unfinished]");
    AddFollowFlags(command, options_);
  }

  CommandResult Run(const Lab& lab) override {
    return ResumeRun(lab, run_, options_);
  }

  std::string run_;
  FollowOptions options_;
};

const bool kResumeCommand = RegisterCommand<ResumeCommand>(
    20, "resume", "Complete a run that was detached or interrupted");

}  // namespace
}  // namespace boardbench
