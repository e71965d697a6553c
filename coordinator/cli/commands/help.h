// What is made from the parser's commands and options, beside --help.
#ifndef BOARDBENCH_COORDINATOR_CLI_COMMANDS_HELP_H_
#define BOARDBENCH_COORDINATOR_CLI_COMMANDS_HELP_H_

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace boardbench::commands {

// boardbench(1), in roff.
std::string ManualPage(const CLI::App& program);

// What the last of `words`, which follow the program's name, may become: one
// "WORD\tHELP" a line. ":files", ":folders" and ":hosts" ask the shell to add
// its own.
std::string Completions(const CLI::App& program,
                        const std::vector<std::string>& words);

// "-n" and "--lines"; or one name without a dash, for an argument.
inline std::vector<std::string> NamesOf(const CLI::Option& option) {
  return absl::StrSplit(
      option.get_name(/*positional=*/false, /*all_options=*/true), ',');
}

}  // namespace boardbench::commands

#endif  // BOARDBENCH_COORDINATOR_CLI_COMMANDS_HELP_H_
