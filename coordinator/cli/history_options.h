// The command lines that look across stored runs.
#ifndef BOARDBENCH_COORDINATOR_CLI_HISTORY_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_HISTORY_OPTIONS_H_

#include <string>

#include "coordinator/cli/history_commands.h"
#include "coordinator/cli/options.h"

namespace boardbench {

// CLI11 would take "-1" for a huge count, and "010" for 8.
inline CLI::Validator WholeNumber() {
  return {[](std::string& text) -> std::string {
            if (text.empty() || text.size() > 9 ||
                text.find_first_not_of("0123456789") != std::string::npos) {
              return "\"" + text + "\" is not a whole number such as 10";
            }
            text = std::to_string(std::stoul(text));
            return "";
          },
          ""};
}

inline void AddGateFlags(CLI::App& command, GateFlags& gate,
                         const std::string& limit_help) {
  // An unset variable in a CI script must not turn the gate off.
  AddOption(command, "--fail-above", "PERCENT", gate.fail_above, limit_help)
      ->check(CLI::Validator(
          [](const std::string& text) {
            return text.empty() ? "needs a percentage, such as 5%" : "";
          },
          ""));
  command.add_flag("--strict", gate.strict,
                   "Exit with 3 too if a case is inconclusive");
  AddOption(command, "--allow-unreachable", "N", gate.allow_unreachable,
            "Pass with up to N boards down [0]")
      ->transform(WholeNumber());
}

class HistoryCommandLines {
 public:
  void AddAll(const AddCommand& add) {
    AddRuns(add);
    AddHistory(add);
    AddCompare(add);
    AddPrune(add);
  }

 private:
  void AddRuns(const AddCommand& add) {
    add("runs", "List the stored runs, newest first", [this](const Lab& lab) {
      return RunsCommand(lab, json_);
    }).add_flag("--json", json_, "Print JSON");
  }

  void AddHistory(const AddCommand& add) {
    CLI::App& command =
        add("history", "Show cases over time, and where they changed",
            [this](const Lab& lab) { return HistoryCommand(lab, history_); });
    command
        .add_option("CASE", history_.cases,
                    "A case's name, label or id, or a glob [all, in brief]")
        ->type_name("");
    AddOption(command, "--on", "SELECTOR", history_.on,
              "Names, globs and tags, joined by commas [every device]");
    AddOption(command, "--last", "N", history_.last,
              "How many runs to go back [50]")
        ->transform(WholeNumber());
    command.add_flag("--json", history_.json, "Print JSON");
  }

  void AddCompare(const AddCommand& add) {
    CLI::App& command = add(
        "compare", "Say which cases became faster or slower, and gate on it",
        [this](const Lab& lab) { return CompareCommand(lab, compare_); });
    AddOption(
        command, "OLD", "", compare_.old_run,
        "A run or a results.json; alone, its paired variants are compared")
        ->required();
    AddOption(command, "NEW", "", compare_.new_run, "A run or a results.json");
    AddGateFlags(
        command, compare_.gate,
        "Exit with 3 if a case is surely slower, and by more than this");
    command.add_flag("--no-history", compare_.no_history,
                     "Do not learn from stored runs how much runs vary");
    command.add_flag("--json", compare_.json, "Print JSON");
  }

  void AddPrune(const AddCommand& add) {
    CLI::App& command =
        add("prune", "Delete old runs, and free their disk space",
            [this](const Lab& lab) { return PruneCommand(lab, prune_); });
    command.add_option("RUN", prune_.runs, "Delete these runs")->type_name("");
    AddOption(command, "--older-than", "AGE", prune_.older_than,
              "Delete runs older than this, such as 90d, 4w or 12h");
    AddOption(command, "--keep", "N", prune_.keep,
              "Delete all but the newest N runs")
        ->transform(WholeNumber());
    command.add_flag("--labelled", prune_.labelled,
                     "Do not spare runs that have a label");
    command.add_flag("--unfinished", prune_.unfinished,
                     "Do not spare runs that could be resumed");
    command.add_flag("--dry-run", prune_.dry_run,
                     "Only list what would be deleted");
  }

  bool json_ = false;
  HistoryOptions history_;
  CompareOptions compare_;
  PruneOptions prune_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_HISTORY_OPTIONS_H_
