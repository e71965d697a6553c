// The command lines that look across stored runs.
#ifndef BOARDBENCH_COORDINATOR_CLI_HISTORY_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_HISTORY_OPTIONS_H_

#include <string>
#include <vector>

#include "coordinator/cli/commands.h"
#include "coordinator/cli/options.h"

namespace boardbench {

class HistoryCommandLines {
 public:
  void AddAll(const AddCommand& add) { AddRuns(add); }

 private:
  void AddRuns(const AddCommand& add) {
    add("runs", "List the stored runs, newest first", [this](const Lab& lab) {
      return RunsCommand(lab, json_);
    }).add_flag("--json", json_, "Print JSON");
  }

  bool json_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_HISTORY_OPTIONS_H_
