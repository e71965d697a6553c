#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/runs/start.h"

namespace boardbench {
namespace {

class RunCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "SUITE", "", options_.suite,
              "A suite file, or `quick` or `full` [quick]");
    AddSelector(command, options_.on);
    command.add_flag("--dry-run", options_.dry_run,
                     "Show the cases and the longest the run can take");
    AddOption(command, "--deadline", "TIME", options_.deadline,
              "End the jobs this long from now, queued or running");
    AddOption(command, "--models", "DIR", options_.models,
              "A folder or a mirror's address with the files of `vision` "
              "[$BOARDBENCH_MODELS, else the publishers]");
    AddOption(command, "--label", "NAME", options_.label,
              "A name for this run, for `compare`, `report` and `history`");
    AddFollowFlags(command, options_);
    AddProgramFlags(command);
  }

  void AddProgramFlags(CLI::App& command) {
    command.footer(
        "To measure your own program: boardbench run [OPTIONS] -- PROGRAM "
        "[ARGUMENT...]");
    command.add_flag(
        "--cpu-vs-gpu", options_.cpu_vs_gpu,
        "Run your program with and without the GPU, and say why they differ");
    AddOption(
        command, "--file", "PATH", options_.command.files,
        "Send this file or folder too, beside those that the arguments name");
    AddOption(
        command, "--metric", "NAME=PATTERN", options_.command.metrics,
        "Take a number from the program's output, as in 'loss=loss ([0-9.]+)'");
    AddOption(command, "--time", "PATTERN", options_.command.time,
              "Take the time, in seconds, from the output: a pattern or a "
              "metric's name");
    AddOption(
        command, "--secret", "NAME", options_.command.secrets,
        "Give the program this environment variable, and keep it nowhere");
    AddOption(command, "--output", "PATH", options_.command.outputs,
              "Bring this file or folder back from each device");
    AddOption(
        command, "--set", "KEY=VALUE", options_.command.keys,
        "Give a program's or model's case a suite key, as in timeout=1h or "
        "env.THREADS=[1,4]");
  }

  std::vector<std::string>* program() override {
    return &options_.command.arguments;
  }

  CommandResult Run(const Lab& lab) override { return StartRun(lab, options_); }

  RunOptions options_;
};

const bool kRunCommand = RegisterCommand<RunCommand>(
    10, "run", "Measure a suite on the fleet, or on this machine");

}  // namespace
}  // namespace boardbench
