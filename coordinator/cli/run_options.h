// The command lines that start and end runs.
#ifndef BOARDBENCH_COORDINATOR_CLI_RUN_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_RUN_OPTIONS_H_

#include <algorithm>
#include <string>
#include <vector>

#include "coordinator/cli/commands.h"
#include "coordinator/cli/history_options.h"
#include "coordinator/cli/options.h"
#include "coordinator/suite/suite_source.h"

namespace boardbench {

class RunCommandLines {
 public:
  void AddAll(const AddCommand& add) {
    AddRun(add);
    AddResume(add);
    AddCancel(add);
  }

  // Takes what follows "--" for the user's command, whose options are not ours.
  // Returns how many arguments are left to parse.
  int TakeCommand(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    auto name = words.begin() + 1;
    if (name < words.end() && name->starts_with("--lab"))
      name += *name == "--lab" && argc > 2 ? 2 : 1;
    if (name >= words.end() || *name != "run") return argc;
    const auto dashes = std::find(name, words.end(), "--");
    // It may also stand before a suite whose name starts with a dash.
    if (dashes == words.end() ||
        (dashes + 2 == words.end() && words.back().ends_with(".toml")))
      return argc;
    run_.command.arguments.assign(dashes + 1, words.end());
    if (run_.command.arguments.empty()) run_.command.arguments = {""};
    return static_cast<int>(dashes - words.begin());
  }

 private:
  void AddRun(const AddCommand& add) {
    CLI::App& command =
        add("run", "Measure a suite on the fleet, or on this machine",
            [this](const Lab& lab) { return RunCommand(lab, run_); });
    run_.suite = kDefaultSuite;
    AddOption(command, "SUITE", "", run_.suite,
              "A suite file, or `quick` or `full` [quick]");
    AddSelector(command, run_.on);
    command.add_flag("--dry-run", run_.dry_run,
                     "Show the cases and the longest the run can take");
    AddOption(command, "--deadline", "TIME", run_.deadline,
              "End the jobs this long from now, queued or running");
    AddOption(command, "--models", "DIR", run_.models,
              "A folder or a mirror's address with the files of `vision` "
              "[$BOARDBENCH_MODELS, else the publishers]");
    AddOption(command, "--label", "NAME", run_.label,
              "A name for this run, for `compare`, `report` and `history`");
    AddFollowing(command);
    AddOwnCommand(command);
  }

  void AddOwnCommand(CLI::App& command) {
    command.footer(
        "To measure your own program: boardbench run [OPTIONS] -- PROGRAM "
        "[ARGUMENT...]");
    command.add_flag(
        "--cpu-vs-gpu", run_.cpu_vs_gpu,
        "Run your program with and without the GPU, and say why they differ");
    AddOption(
        command, "--file", "PATH", run_.command.files,
        "Send this file or folder too, beside those that the arguments name");
    AddOption(
        command, "--metric", "NAME=PATTERN", run_.command.metrics,
        "Take a number from the program's output, as in 'loss=loss ([0-9.]+)'");
    AddOption(command, "--time", "PATTERN", run_.command.time,
              "Take the time, in seconds, from the output: a pattern or a "
              "metric's name");
    AddOption(
        command, "--secret", "NAME", run_.command.secrets,
        "Give the program this environment variable, and keep it nowhere");
    AddOption(command, "--output", "PATH", run_.command.outputs,
              "Bring this file or folder back from each device");
    AddOption(
        command, "--set", "KEY=VALUE", run_.command.keys,
        "Give a program's or model's case a suite key, as in timeout=1h or "
        "env.THREADS=[1,4]");
  }

  void AddResume(const AddCommand& add) {
    CLI::App& command = add(
        "resume", "Complete a run that was detached or interrupted",
        [this](const Lab& lab) { return ResumeCommand(lab, run_name_, run_); });
    AddOption(command, "RUN", "", run_name_,
              "An id, the start of one, a label, latest or latest~N [the "
              "latest that is unfinished]");
    AddFollowing(command);
  }

  // What `run` and `resume` share.
  void AddFollowing(CLI::App& command) {
    AddOption(command, "--out", "DIR", run_.out,
              "Where to write report.html and results.json [.]");
    AddOption(command, "--baseline", "DEVICE", run_.baseline,
              "Give every device's times as ratios to this one's");
    command.add_flag("--json", run_.json,
                     "Print results.json instead of a table");
    AddOption(command, "--require", "SELECTOR", run_.require,
              "On these devices an unsupported case is a failure");
    AddGateFlags(command, run_.gate,
                 "Exit with 3 if a case is surely slower than the one it is "
                 "`against`, and by more than this");
    command.add_flag(
        "--detach", run_.detach,
        "Leave once the devices have their jobs; `resume` collects");
    AddOption(command, "--reconnect-for", "TIME", run_.reconnect_for,
              "How long to wait for a device that does not answer [1m once it "
              "has answered]");
    command.add_flag(
        "--share-board", run_.share_board,
        "Let `local` measure while another agent on this machine does");
  }

  void AddCancel(const AddCommand& add) {
    CLI::App& command =
        add("cancel", "End a run's jobs, or every job on some devices",
            [this](const Lab& lab) {
              return CancelCommand(lab, run_name_, run_.on, discard_);
            });
    AddRunName(command, run_name_);
    AddOption(command, "--on", "SELECTOR", run_.on,
              "Only on these devices; without RUN, anyone's jobs there");
    command.add_flag("--discard", discard_,
                     "Delete the run's uncollected results from those devices");
  }

  RunOptions run_;
  std::string run_name_;
  bool discard_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_RUN_OPTIONS_H_
