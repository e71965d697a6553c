// boardbench: the coordinator's command line.

#include <poll.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <functional>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/process.h"
#include "common/rpc/grpc_process.h"
#include "common/rpc/version.h"
#include "coordinator/cli/command_spec.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/deploy_options.h"
#include "coordinator/cli/fleet_options.h"
#include "coordinator/cli/history_options.h"
#include "coordinator/cli/models_options.h"
#include "coordinator/cli/options.h"
#include "coordinator/cli/report_options.h"
#include "coordinator/cli/run_options.h"
#include "coordinator/ssh/askpass.h"

namespace boardbench {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "boardbench " + ThisVersion().release());
    app_.footer(
        "Exit codes: 0 done, 1 a case or device failed, 2 bad usage or input, "
        "3 a regression past --fail-above.");
    AddLabOption(app_);
    const AddCommand add = [this](const auto& name, const auto& help,
                                  const auto& action) -> CLI::App& {
      return Add(name, help, InLab(action));
    };
    run_.AddAll(add);
    deploy_.AddAll(add);
    fleet_.AddAll(add);
    AddWorkloads();
    models_.AddAll(add);
    report_.AddAll(add);
    history_.AddAll(add);
    app_.require_subcommand(0, 1);
  }

  CommandResult Execute(int argc, char** argv) {
    // For deploy/completion/ and deploy/boardbench.1.
    const std::string first = argc > 1 ? argv[1] : "";
    if (first == "__complete" || first == "__manual") {
      std::cout << (first == "__manual"
                        ? ManualPage(SpecOf(app_))
                        : Completions(SpecOf(app_), {argv + 2, argv + argc}));
      return ExitCode::kDone;
    }
    try {
      app_.parse(run_.TakeCommand(argc, argv), argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return ExitCode::kDone;
    } catch (const CLI::ParseError& error) {
      return UsageError(error.what());
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return ExitCode::kBadInput;
    }
    return actions_.at(app_.get_subcommands().front()->get_name())();
  }

 private:
  using Action = std::function<CommandResult()>;

  CLI::App& Add(const std::string& name, const std::string& help,
                Action action) {
    actions_[name] = std::move(action);
    return AddLabOption(*app_.add_subcommand(name, help));
  }

  Action InLab(const std::function<CommandResult(const Lab&)>& action) {
    return [this, action]() -> CommandResult {
      ASSIGN_OR_RETURN(const Lab lab, Lab::Locate(lab_));
      return action(lab);
    };
  }

  CLI::App& AddLabOption(CLI::App& command) {
    AddOption(
        command, "--lab", "DIR", lab_,
        "The lab folder [$BOARDBENCH_LAB, else ~/.local/share/boardbench]");
    return command;
  }

  void AddWorkloads() {
    CLI::App& command =
        Add("workloads", "List the workloads and their parameters",
            [this] { return WorkloadsCommand(workload_, json_); });
    AddOption(command, "NAME", "", workload_, "Only this workload");
    command.add_flag("--json", json_, "Print JSON");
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
      for (const auto& [name, action] : actions_) names.push_back(name);
    }
    const std::string help =
        absl::StrCat("see `boardbench ",
                     has_command ? command.get_name() + " " : "", "--help`");
    const std::vector<std::string> unknown = app_.remaining(/*recurse=*/true);
    if (unknown.empty())
      return absl::InvalidArgumentError(
          absl::StrCat(parser_message, "; ", help));
    if (command.get_name() == "run" && !unknown.front().starts_with('-')) {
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
  std::map<std::string, Action> actions_;
  std::string lab_;
  // These hold what is parsed.
  RunCommandLines run_;
  DeployCommandLines deploy_;
  FleetCommandLines fleet_;
  ModelsCommandLines models_;
  ReportCommandLines report_;
  HistoryCommandLines history_;
  std::string workload_;
  bool json_ = false;
};

// A closed pipe or terminal is no failure of the command, as a full disk is.
bool ReaderHasGone() {
  pollfd out{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  return errno == EPIPE || poll(&out, 1, 0) > 0;
}

ExitCode Main(int argc, char** argv) {
  CommandResult result;
  try {
    result = CommandLine().Execute(argc, argv);
  } catch (const std::exception& error) {
    result = absl::InternalError(error.what());
  }
  if (result.ok() && !std::cout.flush() && !ReaderHasGone())
    result = FileError("write to", "stdout");
  if (result.ok()) return *result;
  std::cerr << "boardbench: " << Printable(StdView(result.status().message()))
            << "\n";
  return absl::IsInvalidArgument(result.status()) ? ExitCode::kBadInput
                                                  : ExitCode::kFailed;
}

}  // namespace

}  // namespace boardbench

int main(int argc, char** argv) {
  boardbench::OpenStandardDescriptors();
  boardbench::PrepareGrpcProcess();
  if (const auto code = boardbench::RelayQuestionFromSsh(argc, argv))
    return *code;
  return static_cast<int>(boardbench::Main(argc, argv));
}
