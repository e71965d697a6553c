// What the user asks of a run.
#ifndef BOARDBENCH_COORDINATOR_RUNS_RUN_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_RUNS_RUN_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "coordinator/archive/gate.h"
#include "coordinator/suite/command_line_case.h"
#include "coordinator/suite/suite_source.h"

namespace boardbench::runs {

// How to follow a run, and what to make of its end. `resume` has these too.
struct FollowOptions {
  std::vector<std::string> require;
  std::string out = ".";
  // If not, the results are only printed and stored.
  bool writes_files = true;
  std::string baseline;
  archive::GateFlags gate;
  std::optional<std::string> reconnect_for;
  bool detach = false;
  bool json = false;
  bool share_board = false;
};

struct RunOptions : FollowOptions {
  std::string suite = suite::kDefaultSuite;
  // Language models to set beside the one in `suite`.
  std::vector<std::string> more_models;
  // Where the files of `vision` come from.
  std::string models;
  suite::CommandLineCase command;
  bool cpu_vs_gpu = false;
  std::vector<std::string> on;
  std::string label;
  // KEY=VALUE.
  std::vector<std::string> need;
  // A git ref.
  std::optional<std::string> against;
  std::optional<std::string> deadline;
  bool dry_run = false;
  // Over the working folder's, which under a timer is anywhere.
  bool prefers_commit_of_suite = false;
};

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_RUN_OPTIONS_H_
