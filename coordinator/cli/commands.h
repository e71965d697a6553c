// The coordinator's commands. Each returns its exit code, or an error for main
// to print: InvalidArgument is the user's input, and exits with kBadInput.
#ifndef BOARDBENCH_COORDINATOR_CLI_COMMANDS_H_
#define BOARDBENCH_COORDINATOR_CLI_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/lab/lab.h"
#include "coordinator/suite/command_line_case.h"

namespace boardbench {

enum class ExitCode { kDone = 0, kFailed = 1, kBadInput = 2, kRegression = 3 };

using CommandResult = absl::StatusOr<ExitCode>;

// What makes a comparison exit with kRegression.
struct GateFlags {
  std::string fail_above;
  bool strict = false;
  unsigned allow_unreachable = 0;
};

struct RunOptions {
  std::string suite;
  // Where the files of `vision` come from.
  std::string models;
  CommandLineCase command;
  bool cpu_vs_gpu = false;
  std::vector<std::string> on;
  std::vector<std::string> require;
  std::string out = ".";
  std::string baseline;
  std::string label;
  GateFlags gate;
  std::optional<std::string> reconnect_for;
  std::optional<std::string> deadline;
  bool detach = false;
  bool json = false;
  bool dry_run = false;
  bool share_board = false;
};
CommandResult RunCommand(const Lab& lab, const RunOptions& options);

// `run` is empty for the latest one with something left to collect.
CommandResult ResumeCommand(const Lab& lab, const std::string& run,
                            const RunOptions& options);

CommandResult EnrollCommand(const Lab& lab, const Device& device,
                            const std::string& out);

CommandResult StatusCommand(const Lab& lab, const std::vector<std::string>& on,
                            bool json);

// Fails if a device has a serious ailment.
CommandResult DoctorCommand(const Lab& lab, const std::vector<std::string>& on,
                            bool json);

// All of them if `name` is empty.
CommandResult WorkloadsCommand(const std::string& name, bool json);

// Ends a run's jobs, the latest's if `run` is empty. With `on` and no run, it
// ends every job on those devices. `discard` deletes a finished job's results
// from them.
CommandResult CancelCommand(const Lab& lab, const std::string& run,
                            const std::vector<std::string>& on, bool discard);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_COMMANDS_H_
