// A command of boardbench. Each is one file in commands/, and registers itself.
// CLI11 is slow to compile, so only that folder may include this.
#ifndef BOARDBENCH_COORDINATOR_CLI_COMMAND_H_
#define BOARDBENCH_COORDINATOR_CLI_COMMAND_H_

#include <CLI/CLI.hpp>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench {

// Holds what is parsed.
class Command {
 public:
  virtual ~Command() = default;

  virtual void AddFlags(CLI::App& /*command*/) {}
  // Where the words after "--" go, if they are a program of the user's.
  virtual std::vector<std::string>* program() { return nullptr; }
  // `lab_flag` is the value of --lab.
  virtual CommandResult Start(const std::string& lab_flag) = 0;
};

class LabCommand : public Command {
 public:
  CommandResult Start(const std::string& lab_flag) final {
    ASSIGN_OR_RETURN(const Lab lab, Lab::Locate(lab_flag));
    return Run(lab);
  }

 private:
  virtual CommandResult Run(const Lab& lab) = 0;
};

struct RegisteredCommand {
  const char* help;
  std::unique_ptr<Command> command;
};

// By place and name.
using CommandRegistry =
    std::map<std::pair<int, std::string>, RegisteredCommand>;

inline CommandRegistry& Commands() {
  static auto* const commands = new CommandRegistry;
  return *commands;
}

// `place` orders the commands in --help, the manual page and completions.
template <typename Kind>
bool RegisterCommand(int place, const char* name, const char* help) {
  Commands()[{place, name}] = {help, std::make_unique<Kind>()};
  return true;
}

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

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_COMMAND_H_
