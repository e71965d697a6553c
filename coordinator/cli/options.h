// What all commands' options share. CLI11 is slow to compile, so only main.cc
// may include this, directly or not.
#ifndef BOARDBENCH_COORDINATOR_CLI_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_OPTIONS_H_

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "coordinator/cli/command_spec.h"
#include "coordinator/cli/commands.h"

namespace boardbench {

using AddCommand = std::function<CLI::App&(
    const std::string& name, const std::string& help,
    const std::function<CommandResult(const Lab&)>& action)>;

template <typename Value>
CLI::Option* AddOption(CLI::App& command, const std::string& name,
                       const std::string& kind, Value& value,
                       const std::string& help) {
  // A repeated option takes one value each time, not the arguments after it.
  return command.add_option(name, value, help)
      ->type_name(kind)
      ->allow_extra_args(false);
}

inline void AddSelector(CLI::App& command, std::vector<std::string>& on) {
  AddOption(command, "--on", "SELECTOR", on,
            "Names, globs and tags, joined by commas; `local` is this "
            "machine [the whole fleet]");
}

inline void AddRunName(CLI::App& command, std::string& run) {
  AddOption(command, "RUN", "", run,
            "An id, the start of one, a label, latest or latest~N [latest]");
}

inline CLI::Option* AddVia(CLI::App& command, std::string& via,
                           const std::string& help) {
  return AddOption(command, "--via", "ssh|direct", via, help)
      ->check(CLI::IsMember({"ssh", "direct"}).description(""));
}

inline CommandSpec SpecOf(const CLI::App& app) {
  CommandSpec command{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    OptionSpec& spec = command.options.emplace_back();
    for (const std::string& name : option->get_snames())
      spec.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames())
      spec.names.push_back("--" + name);
    if (spec.names.empty()) spec.names = {option->get_name()};
    if (option->get_items_expected_max() > 0)
      spec.value = option->get_type_name();
    spec.help = option->get_description();
    spec.required = option->get_required();
    spec.repeats = option->get_items_expected_max() > 1;
  }
  for (const CLI::App* child : app.get_subcommands({}))
    command.commands.push_back(SpecOf(*child));
  return command;
}

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_OPTIONS_H_
