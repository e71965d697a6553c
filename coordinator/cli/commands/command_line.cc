#include "coordinator/cli/commands/command_line.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "common/rpc/version.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/commands/help.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version",
                          "boardbench " + rpc::ThisVersion().release());
    app_.footer(
        "Exit codes: 0 done, 1 a case or device failed, 2 bad usage or input, "
        "3 a regression past --fail-above, 4 the gate could not tell.");
    AddLabOption(app_);
    for (const auto& [key, entry] : cli::Commands()) {
      const std::string& name = key.second;
      CLI::App& command = *app_.add_subcommand(name, entry.help);
      AddLabOption(command);
      entry.command->AddFlags(command);
      commands_[name] = entry.command.get();
    }
    app_.require_subcommand(0, 1);
  }

  console::CommandResult Execute(int argc, char** argv) {
    // For deploy/completion/ and the manual page.
    const std::string first = argc > 1 ? argv[1] : "";
    if (first == "__complete" || first == "__manual") {
      std::cout << (first == "__manual"
                        ? ManualPage(app_)
                        : Completions(app_, {argv + 2, argv + argc}));
      return console::ExitCode::kDone;
    }
    try {
      app_.parse(TakeProgram(argc, argv), argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return console::ExitCode::kDone;
    } catch (const CLI::ParseError& error) {
      return UsageError(error.what());
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return console::ExitCode::kBadInput;
    }
    return commands_.at(app_.get_subcommands().front()->get_name())
        ->Start(lab_);
  }

 private:
  void AddLabOption(CLI::App& command) {
    cli::AddOption(
        command, "--lab", "DIR", lab_,
        "The lab folder [$BOARDBENCH_LAB, else ~/.local/share/boardbench]");
  }

  // Null unless `name` is a command that takes a program of the user's.
  std::vector<std::string>* ProgramOf(const std::string& name) const {
    const auto found = commands_.find(name);
    return found == commands_.end() ? nullptr : found->second->program();
  }

  // Takes what follows "--" for the user's program, whose options are not ours.
  // Returns how many arguments are left to parse.
  int TakeProgram(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    auto name = words.begin() + 1;
    if (name < words.end() && name->starts_with("--lab"))
      name += *name == "--lab" && argc > 2 ? 2 : 1;
    std::vector<std::string>* program =
        name < words.end() ? ProgramOf(*name) : nullptr;
    if (program == nullptr) return argc;
    const auto dashes = std::find(name, words.end(), "--");
    // It may also stand before a suite whose name starts with a dash.
    if (dashes == words.end() ||
        (dashes + 2 == words.end() && words.back().ends_with(".toml")))
      return argc;
    program->assign(dashes + 1, words.end());
    if (program->empty()) *program = {""};
    return static_cast<int>(dashes - words.begin());
  }

  // For an unknown command or option, names the nearest.
  absl::Status UsageError(const std::string& parser_message) const {
    const bool has_command = !app_.get_subcommands().empty();
    const CLI::App& command =
        has_command ? *app_.get_subcommands().front() : app_;
    std::vector<std::string> names;
    for (const CLI::Option* option : command.get_options())
      names.push_back(option->get_name());
    if (!has_command) {
      for (const auto& [name, known] : commands_) names.push_back(name);
    }
    const std::string help =
        absl::StrCat("see `boardbench ",
                     has_command ? command.get_name() + " " : "", "--help`");
    const std::vector<std::string> unknown = app_.remaining(/*recurse=*/true);
    if (unknown.empty())
      return absl::InvalidArgumentError(
          absl::StrCat(parser_message, "; ", help));
    if (ProgramOf(command.get_name()) != nullptr &&
        !unknown.front().starts_with('-')) {
      return absl::InvalidArgumentError(absl::StrCat(
          "unexpected \"", unknown.front(),
          "\"; give one suite, or your own command after --, as in "
          "`boardbench run -- python3 train.py`"));
    }
    return absl::InvalidArgumentError(
        absl::StrCat("unexpected \"", unknown.front(), "\"; ",
                     NearestName(unknown.front(), names)
                         ? SuggestName(unknown.front(), names)
                         : help));
  }

  CLI::App app_{
      "Runs identical jobs on a lab of boards, and says which is faster and "
      "how surely.",
      "boardbench"};
  std::map<std::string, cli::Command*> commands_;
  std::string lab_;
};

}  // namespace

console::CommandResult ExecuteCommandLine(int argc, char** argv) {
  return CommandLine().Execute(argc, argv);
}

}  // namespace boardbench::commands
