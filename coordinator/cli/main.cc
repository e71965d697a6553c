// boardbench: the coordinator's command line.

#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/process.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "common/version.h"
#include "coordinator/cli/command_spec.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/deploy_options.h"
#include "coordinator/cli/options.h"
#include "coordinator/config/suite_source.h"
#include "coordinator/deploy/askpass.h"
#include "reports/formats.h"

namespace boardbench {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "boardbench " + ThisVersion().release());
    app_.footer(
        "Exit codes: 0 done, 1 a case or device failed, 2 bad usage or input.");
    AddLabOption(app_);
    AddRun();
    deploy_.AddAll([this](const auto& name, const auto& help,
                          const auto& action) -> CLI::App& {
      return Add(name, help, InLab(action));
    });
    AddEnroll();
    AddStatus();
    AddDoctor();
    AddWorkloads();
    AddRuns();
    AddReport();
    AddCancel();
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
      app_.parse(argc, argv);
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

  static void AddSelector(CLI::App& command, std::vector<std::string>& on) {
    AddOption(command, "--on", "SELECTOR", on,
              "Names, globs and tags, joined by commas; `local` is this "
              "machine [the whole fleet]");
  }

  void AddRun() {
    CLI::App& command =
        Add("run", "Measure a suite on the fleet, or on this machine",
            InLab([this](const Lab& lab) { return RunCommand(lab, run_); }));
    run_.suite = kDefaultSuite;
    AddOption(command, "SUITE", "", run_.suite,
              "A suite file, or `quick` or `full` [quick]");
    AddSelector(command, run_.on);
    AddOption(command, "--out", "DIR", run_.out,
              "Where to write report.html and results.json [.]");
    command.add_flag("--json", run_.json,
                     "Print results.json instead of a table");
    AddOption(command, "--require", "SELECTOR", run_.require,
              "On these devices an unsupported case is a failure");
    command.add_flag("--dry-run", run_.dry_run,
                     "Show the cases and the longest the run can take");
    AddOption(
        command, "--reconnect-for", "TIME", run_.reconnect_for,
        "How long to wait for a device that is lost during the run [30s]");
    command.add_flag(
        "--share-board", run_.share_board,
        "Let `local` measure while another agent on this machine does");
  }

  void AddEnroll() {
    CLI::App& command =
        Add("enroll", "Add a device to the fleet and write its credentials",
            InLab([this](const Lab& lab) {
              device_.via_ssh = via_ == "ssh";
              return EnrollCommand(lab, device_, credentials_);
            }));
    AddOption(command, "NAME", "", device_.name, "The device's name")
        ->required();
    AddOption(command, "--address", "HOST:PORT", device_.address,
              "Where its agent will listen")
        ->required();
    AddOption(command, "--out", "DIR", credentials_,
              "A folder for its credentials")
        ->required();
    AddOption(command, "--tag", "TAG", device_.tags,
              "A tag to select it by; may be repeated")
        ->delimiter(',');
    AddVia(
        command, via_,
        "Reach it through a tunnel to its loopback, or at its port [direct]");
  }

  void AddStatus() {
    CLI::App& command =
        Add("status", "Ask each device what it is and what it is doing",
            InLab([this](const Lab& lab) {
              return StatusCommand(lab, on_, json_);
            }));
    AddSelector(command, on_);
    command.add_flag("--json", json_, "Print JSON");
  }

  void AddDoctor() {
    CLI::App& command = Add(
        "doctor",
        "Find what would spoil each device's measurements, and how to mend it",
        InLab(
            [this](const Lab& lab) { return DoctorCommand(lab, on_, json_); }));
    AddSelector(command, on_);
    command.add_flag("--json", json_, "Print JSON");
  }

  void AddWorkloads() {
    CLI::App& command =
        Add("workloads", "List the workloads and their parameters",
            [this] { return WorkloadsCommand(workload_, json_); });
    AddOption(command, "NAME", "", workload_, "Only this workload");
    command.add_flag("--json", json_, "Print JSON");
  }

  void AddRuns() {
    Add("runs", "List the stored runs, newest first",
        InLab([this](const Lab& lab) { return RunsCommand(lab, json_); }))
        .add_flag("--json", json_, "Print JSON");
  }

  void AddCancel() {
    AddRunName(Add("cancel",
                   "End a run's jobs on the devices that still have them",
                   InLab([this](const Lab& lab) {
                     return CancelCommand(lab, report_.run);
                   })));
  }

  void AddRunName(CLI::App& command) {
    AddOption(command, "RUN", "", report_.run,
              "An id, the start of one, latest or latest~N [latest]");
  }

  void AddReport() {
    CLI::App& command = Add(
        "report", "Render a stored run",
        InLab([this](const Lab& lab) { return ReportCommand(lab, report_); }));
    AddRunName(command);
    std::vector<std::string> formats;
    for (const Format& format : Formats()) formats.push_back(format.name);
    AddOption(command, "--format", absl::StrJoin(formats, "|"), report_.format,
              "[by the extension of --out, else text]");
    AddOption(command, "--out", "PATH", report_.out,
              "The file to write [stdout]");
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
  RunOptions run_;
  DeployCommandLines deploy_;
  Device device_;
  std::string via_;
  std::string credentials_;
  std::vector<std::string> on_;
  std::string workload_;
  ReportOptions report_;
  bool json_ = false;
};

ExitCode Main(int argc, char** argv) {
  CommandResult result;
  try {
    result = CommandLine().Execute(argc, argv);
  } catch (const std::exception& error) {
    result = absl::InternalError(error.what());
  }
  if (result.ok() && !std::cout.flush() && errno != EPIPE)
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
  if (const auto code = boardbench::RelayQuestionFromSsh(argc, argv))
    return *code;
  return static_cast<int>(boardbench::Main(argc, argv));
}
