#include <optional>
#include <string>

#include "absl/strings/str_join.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/rollout.h"
#include "workloads/inference/runtime.h"

namespace boardbench::commands {
namespace {

// --NAME, and --no-NAME. With neither, a device keeps what it had.
void AddPermission(CLI::App& command, const std::string& name,
                   std::optional<bool>& given, const std::string& help) {
  command.add_flag_callback(
      "--" + name, [&given] { given = true; }, help);
  command.add_flag_callback(
      "--no-" + name, [&given] { given = false; }, "Take that back");
}

class DeployCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    deploy::TargetOptions& targets = options_.targets;
    cli::AddOption(command, "HOST", "", targets.hosts,
                   "[NAME=][USER@]HOST, or a device of the fleet")
        ->allow_extra_args();
    command.add_flag("--all", targets.all,
                     "Every device that was deployed before");
    cli::AddOption(
        command, "--inventory", "FILE", targets.inventory,
        "The hosts of an Ansible inventory, with their groups as tags");
    cli::AddOption(command, "--on", "SELECTOR", targets.on,
                   "Of those, only the ones with these names or tags");
    cli::AddOption(command, "--tag", "TAG", targets.tags,
                   "A tag to add; may be repeated")
        ->delimiter(',');
    cli::AddLoginFlags(command, options_);
    cli::AddVia(
        command, targets.via,
        "Reach the agent through a tunnel, or at its port [whichever works]");
    cli::AddOption(command, "--agent-port", "PORT", targets.agent_port,
                   "Where the agent listens [the first free port from 7070]")
        ->check(CLI::Range(1, 65535).description(""));
    command.add_flag("--no-root", targets.no_root,
                     "Install in the home folder, even where sudo would work");
    cli::AddOption(
        command, "--run-as", "USER", targets.run_as,
        "Run the agent in this account, with its home folder [an account "
        "of its own]");
    cli::AddOption(command, "--python", "PROGRAM", targets.python,
                   "The agent's Python interpreter, on the board");
    cli::AddOption(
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
        "--replace", options_.replace,
        "Take over a board that has another name or another lab's agent");
    cli::AddOption(
        command, "--bundles", "DIR", options_.bundles,
        "Where the agent's bundles are [$BOARDBENCH_BUNDLES, else those "
        "that came with boardbench]");
    AddRuntimeFlags(command);
    command.add_flag("--dry-run", options_.dry_run,
                     "Log in and show each step, but change nothing");
  }

  void AddRuntimeFlags(CLI::App& command) {
    CLI::Option* with =
        cli::AddOption(
            command, "--with",
            absl::StrJoin(inference::InstallableRuntimes(), "|"),
            options_.runtimes,
            "Install this model runtime for the agent's own use; may be "
            "repeated")
            ->delimiter(',')
            ->check(CLI::IsMember(inference::InstallableRuntimes())
                        .description(""));
    cli::AddOption(command, "--wheels", "DIR", options_.wheels,
                   "Take its wheels from this folder [fetch them with pip]")
        ->needs(with);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::DeployAgents(lab, options_);
  }

  devices::DeployOptions options_;
};

const bool kDeployCommand = cli::RegisterCommand<DeployCommand>(
    40, "deploy", "Install or upgrade the agent on boards, over ssh");

}  // namespace
}  // namespace boardbench::commands
