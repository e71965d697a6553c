// The command lines that concern the devices.
#ifndef BOARDBENCH_COORDINATOR_CLI_FLEET_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_FLEET_OPTIONS_H_

#include <string>
#include <vector>

#include "coordinator/cli/access_commands.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/options.h"

namespace boardbench {

class FleetCommandLines {
 public:
  void AddAll(const AddCommand& add) {
    AddEnroll(add);
    AddStatus(add);
    AddDoctor(add);
    AddReserve(add);
    AddRevoke(add);
  }

 private:
  void AddEnroll(const AddCommand& add) {
    CLI::App& command =
        add("enroll", "Add a device to the fleet and write its credentials",
            [this](const Lab& lab) {
              device_.via_ssh = via_ == "ssh";
              return EnrollCommand(lab, device_, credentials_);
            });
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
    AddOption(command, "--price", "NUMBER", device_.price,
              "What it costs, for work per unit of money in reports");
    AddVia(
        command, via_,
        "Reach it through a tunnel to its loopback, or at its port [direct]");
  }

  void AddStatus(const AddCommand& add) {
    CLI::App& command =
        add("status", "Ask each device what it is and what it is doing",
            [this](const Lab& lab) { return StatusCommand(lab, on_, json_); });
    AddSelector(command, on_);
    command.add_flag("--json", json_, "Print JSON");
  }

  void AddDoctor(const AddCommand& add) {
    CLI::App& command = add(
        "doctor",
        "Find what would spoil each device's measurements, and how to mend it",
        [this](const Lab& lab) { return DoctorCommand(lab, on_, json_); });
    AddSelector(command, on_);
    command.add_flag("--json", json_, "Print JSON");
  }

  void AddReserve(const AddCommand& add) {
    CLI::App& command =
        add("reserve", "Keep a device free of jobs, for manual work",
            [this](const Lab& lab) { return ReserveCommand(lab, reserve_); });
    AddOption(command, "DEVICE", "", reserve_.selector,
              "Names, globs and tags, joined by commas")
        ->required();
    CLI::Option* length =
        AddOption(command, "--for", "TIME", reserve_.length,
                  "How long, from its turn; reserving again sets a new time");
    CLI::Option* no_wait = command.add_flag(
        "--no-wait", reserve_.no_wait, "Take a place in the queue and leave");
    CLI::Option* release =
        command.add_flag("--release", reserve_.release, "Give it back")
            ->excludes(length, no_wait);
    command.add_flag("--force", reserve_.force, "Release anyone's reservation")
        ->needs(release);
  }

  void AddRevoke(const AddCommand& add) {
    CLI::App& command = add(
        "revoke", "Shut out a coordinator's credentials, and end its jobs",
        [this](const Lab& lab) { return RevokeCommand(lab, holder_, force_); });
    AddOption(command, "NAME", "", holder_,
              "As it was granted; `main` replaces this lab's own")
        ->required();
    command.add_flag("--force", force_,
                     "Even if the lab has no record of that name");
  }

  ReserveOptions reserve_;
  std::string holder_;
  bool force_ = false;
  Device device_;
  std::string via_;
  std::string credentials_;
  std::vector<std::string> on_;
  bool json_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_FLEET_OPTIONS_H_
