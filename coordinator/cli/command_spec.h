// The command line as plain data, from which the manual page and the shells'
// completions are made.
#ifndef BOARDBENCH_COORDINATOR_CLI_COMMAND_SPEC_H_
#define BOARDBENCH_COORDINATOR_CLI_COMMAND_SPEC_H_

#include <string>
#include <vector>

namespace boardbench {

struct OptionSpec {
  // "-n" and "--lines"; or one name without a dash, for an argument.
  std::vector<std::string> names;
  // What it takes, such as "DIR" or "ssh|direct"; empty for a flag.
  std::string value;
  std::string help;
  bool required = false;
  bool repeats = false;

  bool is_argument() const { return !names.front().starts_with('-'); }
};

struct CommandSpec {
  std::string name;
  std::string help;
  std::string footer;
  std::vector<OptionSpec> options;
  std::vector<CommandSpec> commands;
};

// boardbench(1), in roff.
std::string ManualPage(const CommandSpec& program);

// What the last of `words`, which follow the program's name, may become: one
// "WORD\tHELP" a line. ":files", ":folders" and ":hosts" ask the shell to add
// its own.
std::string Completions(const CommandSpec& program,
                        const std::vector<std::string>& words);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_COMMAND_SPEC_H_
