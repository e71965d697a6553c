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

#include "common/base/status_macros.h"
#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::cli {

// Holds what is parsed.
class Command {
 public:
  virtual ~Command() = default;

  virtual void AddFlags(CLI::App& /*command*/) {}
  // Where the words after "--" go, if they are a program of the user's.
  virtual std::vector<std::string>* program() { return nullptr; }
  // `lab_flag` is the value of --lab.
  virtual console::CommandResult Start(const std::string& lab_flag) = 0;
};

class LabCommand : public Command {
 public:
  console::CommandResult Start(const std::string& lab_flag) final {
    ASSIGN_OR_RETURN(const lab::Lab lab, lab::Lab::Locate(lab_flag));
    return Run(lab);
  }

 private:
  virtual console::CommandResult Run(const lab::Lab& lab) = 0;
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

}  // namespace boardbench::cli

#endif  // BOARDBENCH_COORDINATOR_CLI_COMMAND_H_
