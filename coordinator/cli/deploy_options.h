// The command lines of deploy, remove, logs and grant.
#ifndef BOARDBENCH_COORDINATOR_CLI_DEPLOY_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_DEPLOY_OPTIONS_H_

#include <functional>
#include <string>
#include <utility>
#include "coordinator/cli/deploy_commands.h"
#include "coordinator/cli/options.h"

namespace boardbench {

// --NAME, and --no-NAME. With neither, a device keeps what it had.
inline void AddPermission(CLI::App& command, const std::string& name,
                          std::optional<bool>& given, const std::string& help) {
  command.add_flag_callback(
      "--" + name, [&given] { given = true; }, help);
  command.add_flag_callback(
      "--no-" + name, [&given] { given = false; }, "Take that back");
}

// Holds what is parsed, so it must outlive the parser's use.
class DeployCommandLines {
 public:
  void AddAll(AddCommand add) {
    add_ = std::move(add);
    AddDeploy();
    AddRemove();
    AddLogs();
    AddGrant();
  }

 private:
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

  void AddDeploy() {
    CLI::App& command =
        add_("deploy", "Install or upgrade the agent on boards, over ssh",
             [this](const Lab& lab) { return DeployCommand(lab, deploy_); });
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
    AddPermission(
        command, "allow-commands", targets.allow_commands,
        "Let this lab's coordinators run programs in the agent's account");
    AddPermission(
        command, "allow-sensors", targets.allow_sensors,
        "Install a root service that reads the power sensors for the agent");
    AddPermission(command, "allow-power-control", targets.allow_power_control,
                  "Let that service set the power mode and clocks too");
    command.add_flag(
        "--replace", deploy_.replace,
        "Take over a board that has another name or another lab's agent");
    AddOption(command, "--bundles", "DIR", deploy_.bundles,
              "Where the agent's bundles are [$BOARDBENCH_BUNDLES, else those "
              "that came with boardbench]");
    AddRuntimeOptions(command);
    command.add_flag("--dry-run", deploy_.dry_run,
                     "Log in and show each step, but change nothing");
  }

  void AddRuntimeOptions(CLI::App& command) {
    CLI::Option* with =
        AddOption(command, "--with", "litert|onnxruntime", deploy_.runtimes,
                  "Install this model runtime for the agent's own use; may be "
                  "repeated")
            ->delimiter(',')
            ->check(CLI::IsMember({"litert", "onnxruntime"}).description(""));
    AddOption(command, "--wheels", "DIR", deploy_.wheels,
              "Take its wheels from this folder [fetch them with pip]")
        ->needs(with);
  }

  void AddRemove() {
    CLI::App& command = add_(
        "remove",
        "Uninstall devices and take them out of the fleet; their results stay",
        [this](const Lab& lab) {
          return RemoveCommand(lab, deploy_, forget_);
        });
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
    CLI::App& command = add_(
        "logs", "Show the log of a device's agent",
        [this](const Lab& lab) { return LogsCommand(lab, deploy_, log_); });
    AddOption(command, "DEVICE", "", log_.device, "The device's name")
        ->required();
    AddOption(command, "-n,--lines", "N", log_.lines,
              "How many of the last lines [100]")
        ->check(CLI::Range(0, 1'000'000).description(""));
    command.add_flag("-f,--follow", log_.follow, "Keep showing new lines");
    AddLoginOptions(command);
  }

  void AddGrant() {
    CLI::App& command = add_(
        "grant",
        "Give another person or a CI runner credentials for this fleet",
        [this](const Lab& lab) { return GrantCommand(lab, holder_, out_); });
    AddOption(command, "NAME", "", holder_, "Who they are for")->required();
    AddOption(command, "--out", "DIR", out_,
              "A folder, which becomes their lab")
        ->required();
  }

  AddCommand add_;
  DeployOptions deploy_;
  bool forget_ = false;
  LogOptions log_;
  std::string holder_;
  std::string out_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_DEPLOY_OPTIONS_H_
