// The command lines that start and end runs.
#ifndef BOARDBENCH_COORDINATOR_CLI_RUN_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_RUN_OPTIONS_H_

#include <string>
#include <vector>

#include "coordinator/cli/commands.h"
#include "coordinator/cli/options.h"
#include "coordinator/config/suite_source.h"

namespace boardbench {

class RunCommandLines {
 public:
  void AddAll(const AddCommand& add) {
    AddRun(add);
    AddCancel(add);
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
    AddOption(command, "--out", "DIR", run_.out,
              "Where to write report.html and results.json [.]");
    AddOption(command, "--baseline", "DEVICE", run_.baseline,
              "Give every device's times as ratios to this one's");
    command.add_flag("--json", run_.json,
                     "Print results.json instead of a table");
    AddOption(command, "--require", "SELECTOR", run_.require,
              "On these devices an unsupported case is a failure");
    command.add_flag("--dry-run", run_.dry_run,
                     "Show the cases and the longest the run can take");
    AddOption(
        command, "--reconnect-for", "TIME", run_.reconnect_for,
        "How long to wait for a device that is lost during the run [30s]");
    command.add_flag(
        "--share-board", run_.share_board,
        "Let `local` measure while another agent on this machine does");
  }

  void AddCancel(const AddCommand& add) {
    AddRunName(
        add("cancel", "End a run's jobs on the devices that still have them",
            [this](const Lab& lab) { return CancelCommand(lab, run_name_); }),
        run_name_);
  }

  RunOptions run_;
  std::string run_name_ = "latest";
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_RUN_OPTIONS_H_
