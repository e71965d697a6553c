// boardbench: the coordinator's command line.

#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "common/version.h"
#include "coordinator/cli/command_spec.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/deploy_commands.h"
#include "coordinator/config/suite_source.h"
#include "coordinator/deploy/askpass.h"
#include "reports/formats.h"

namespace boardbench {
namespace {

CommandSpec SpecOf(const CLI::App& app) {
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

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "boardbench " + ThisVersion().release());
    app_.footer(
        "Exit codes: 0 done, 1 a case or device failed, 2 bad usage or input.");
    AddLabOption(app_);
    AddRun();
    AddDeploy();
    AddRemove();
    AddLogs();
    AddEnroll();
    AddGrant();
    AddStatus();
    AddWorkloads();
    AddRuns();
    AddReport();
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

  template <typename Value>
  static CLI::Option* AddOption(CLI::App& command, const std::string& name,
                                const std::string& kind, Value& value,
                                const std::string& help) {
    // A repeated option takes one value each time, not the arguments after it.
    return command.add_option(name, value, help)
        ->type_name(kind)
        ->allow_extra_args(false);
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

  void AddLoginOptions(CLI::App& command) {
    SshFlags& ssh = deploy_.targets.ssh;
    AddOption(command, "-i", "FILE", ssh.identities, "A key for ssh");
    AddOption(command, "-p", "PORT", ssh.port, "The port for ssh");
    AddOption(command, "-o", "OPTION", ssh.options,
              "An option for ssh; may be repeated");
    AddOption(command, "-F", "FILE", ssh.config, "A config file for ssh");
    AddOption(command, "-J", "HOST", ssh.jump, "A jump host for ssh");
    AddOption(command, "--sudo-password-file", "FILE",
              deploy_.sudo_password_file,
              "Its first line is the password for sudo [ask on the terminal]");
  }

  static CLI::Option* AddVia(CLI::App& command, std::string& via,
                             const std::string& help) {
    return AddOption(command, "--via", "ssh|direct", via, help)
        ->check(CLI::IsMember({"ssh", "direct"}).description(""));
  }

  void AddDeploy() {
    CLI::App& command = Add(
        "deploy", "Install or upgrade the agent on boards, over ssh",
        InLab([this](const Lab& lab) { return DeployCommand(lab, deploy_); }));
    TargetOptions& targets = deploy_.targets;
    AddOption(command, "HOST", "", targets.hosts,
              "[NAME=][USER@]HOST, or a device of the fleet")
        ->allow_extra_args();
    command.add_flag("--all", targets.all,
                     "Every device that was deployed before");
    AddOption(command, "--inventory", "FILE", targets.inventory,
              "The hosts of an Ansible inventory, with their groups as tags");
    AddOption(command, "--on", "SELECTOR", targets.on,
              "Of those, only the ones with these names or tags");
    AddOption(command, "--tag", "TAG", targets.tags,
              "A tag to add; may be repeated")
        ->delimiter(',');
    AddLoginOptions(command);
    AddVia(
        command, targets.via,
        "Reach the agent through a tunnel, or at its port [whichever works]");
    AddOption(command, "--agent-port", "PORT", targets.agent_port,
              "Where the agent listens [the first free port from 7070]")
        ->check(CLI::Range(1, 65535).description(""));
    command.add_flag("--no-root", targets.no_root,
                     "Install in the home folder, even where sudo would work");
    AddOption(command, "--run-as", "USER", targets.run_as,
              "Run the agent in this account, with its home folder [an account "
              "of its own]");
    AddOption(command, "--python", "PROGRAM", targets.python,
              "The agent's Python interpreter, on the board");
    AddOption(
        command, "--env", "NAME=VALUE", targets.env,
        "A variable for the agent; NAME alone drops one; may be repeated");
    command.add_flag_callback(
        "--allow-commands", [&targets] { targets.allow_commands = true; },
        "Let this lab's coordinators run programs in the agent's account");
    command.add_flag_callback(
        "--no-allow-commands", [&targets] { targets.allow_commands = false; },
        "Take that back");
    command.add_flag(
        "--replace", deploy_.replace,
        "Take over a board that has another name or another lab's agent");
    AddOption(command, "--bundles", "DIR", deploy_.bundles,
              "Where the agent's bundles are [$BOARDBENCH_BUNDLES, else those "
              "that came with boardbench]");
    command.add_flag("--dry-run", deploy_.dry_run,
                     "Log in and show each step, but change nothing");
  }

  void AddRemove() {
    CLI::App& command = Add(
        "remove",
        "Uninstall devices and take them out of the fleet; their results stay",
        InLab([this](const Lab& lab) {
          return RemoveCommand(lab, deploy_, forget_);
        }));
    AddOption(command, "SELECTOR", "", deploy_.targets.hosts,
              "Names, globs or tags")
        ->allow_extra_args()
        ->required();
    command.add_flag(
        "--forget", forget_,
        "Only take them out of the fleet, as for a board that is gone");
    AddLoginOptions(command);
  }

  void AddLogs() {
    CLI::App& command = Add("logs", "Show the log of a device's agent",
                            InLab([this](const Lab& lab) {
                              return LogsCommand(lab, deploy_, log_);
                            }));
    AddOption(command, "DEVICE", "", log_.device, "The device's name")
        ->required();
    AddOption(command, "-n,--lines", "N", log_.lines,
              "How many of the last lines [100]")
        ->check(CLI::Range(0, 1'000'000).description(""));
    command.add_flag("-f,--follow", log_.follow, "Keep showing new lines");
    AddLoginOptions(command);
  }

  void AddGrant() {
    CLI::App& command =
        Add("grant",
            "Give another person or a CI runner credentials for this fleet",
            InLab([this](const Lab& lab) {
              return GrantCommand(lab, holder_, credentials_);
            }));
    AddOption(command, "NAME", "", holder_, "Who they are for")->required();
    AddOption(command, "--out", "DIR", credentials_,
              "A folder, which becomes their lab")
        ->required();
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

  void AddReport() {
    CLI::App& command = Add(
        "report", "Render a stored run",
        InLab([this](const Lab& lab) { return ReportCommand(lab, report_); }));
    AddOption(command, "RUN", "", report_.run,
              "An id, the start of one, latest or latest~N [latest]");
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
  DeployOptions deploy_;
  bool forget_ = false;
  LogOptions log_;
  std::string holder_;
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
  if (const auto code = boardbench::RelayQuestionFromSsh(argc, argv))
    return *code;
  return static_cast<int>(boardbench::Main(argc, argv));
}
