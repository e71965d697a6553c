#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/runs/start.h"
#include "coordinator/suite/model_suite.h"

namespace boardbench::commands {
namespace {

class RunCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "SUITE", "", options_.suite,
                   "A suite file, a model, or `quick` or `full` [quick]");
    // Any other word stays unexpected, as it may be meant for a program.
    command.validate_positionals()
        ->add_option("GGUF", options_.more_models,
                     "More language models, to compare with the first")
        ->type_name("")
        ->check([](const std::string& path) {
          return suite::IsLanguageModel(path) ? "" : "is not GGUF";
        });
    cli::AddSelector(command, options_.on);
    command.add_flag("--dry-run", options_.dry_run,
                     "Show the cases and the longest the run can take");
    cli::AddOption(command, "--deadline", "TIME", options_.deadline,
                   "End the jobs this long from now, queued or running");
    cli::AddOption(command, "--models", "DIR", options_.models,
                   "A folder or a mirror's address with the files of `vision` "
                   "[$BOARDBENCH_MODELS, else the publishers]");
    cli::AddOption(
        command, "--label", "NAME", options_.label,
        "A name for this run, for `compare`, `report` and `history`");
    cli::AddOption(command, "--against", "GIT_REF", options_.against,
                   "Pair each case with itself as that commit has its files, "
                   "and gate it [at 5%]")
        ->check(cli::NotEmpty("needs a commit, such as origin/main"));
    cli::AddOption(command, "--need", "KEY=VALUE", options_.need,
                   "Say which board to buy for this: fps, streams, p99, "
                   "accuracy, tokens_per_s, ttft, watts, "
                   "memory, price, quantity or currency; may be repeated");
    cli::AddFollowFlags(command, options_);
    AddProgramFlags(command);
  }

  void AddProgramFlags(CLI::App& command) {
    command.footer(
        "To measure your own program: boardbench run [OPTIONS] -- PROGRAM "
        "[ARGUMENT...]");
    command.add_flag(
        "--cpu-vs-gpu", options_.cpu_vs_gpu,
        "Run your program with and without the GPU, and say why they differ");
    cli::AddOption(
        command, "--file", "PATH", options_.command.files,
        "Send this file or folder too, beside those that the arguments name");
    cli::AddOption(
        command, "--metric", "NAME=PATTERN", options_.command.metrics,
        "Take a number from the program's output, as in 'loss=loss ([0-9.]+)'");
    cli::AddOption(command, "--time", "PATTERN", options_.command.time,
                   "Take the time, in seconds, from the output: a pattern or a "
                   "metric's name");
    cli::AddOption(
        command, "--secret", "NAME", options_.command.secrets,
        "Give the program this environment variable, and keep it nowhere");
    cli::AddOption(command, "--output", "PATH", options_.command.outputs,
                   "Bring this file or folder back from each device");
    cli::AddOption(
        command, "--set", "KEY=VALUE", options_.command.keys,
        "Give a program's or model's case a suite key, as in timeout=1h or "
        "env.THREADS=[1,4]");
  }

  std::vector<std::string>* program() override {
    return &options_.command.arguments;
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return runs::StartRun(lab, options_);
  }

  runs::RunOptions options_;
};

const bool kRunCommand = cli::RegisterCommand<RunCommand>(
    10, "run", "Measure a suite on the fleet, or on this machine");

}  // namespace
}  // namespace boardbench::commands
