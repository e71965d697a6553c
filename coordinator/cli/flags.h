// The flags that several commands share. As with command.h, only commands/ may
// include this.
#ifndef BOARDBENCH_COORDINATOR_CLI_FLAGS_H_
#define BOARDBENCH_COORDINATOR_CLI_FLAGS_H_

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "coordinator/devices/rollout.h"
#include "coordinator/runs/run_options.h"

namespace boardbench::cli {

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

inline void AddJsonFlag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print JSON");
}

inline CLI::Option* AddVia(CLI::App& command, std::string& via,
                           const std::string& help) {
  return AddOption(command, "--via", "ssh|direct", via, help)
      ->check(CLI::IsMember({"ssh", "direct"}).description(""));
}

// CLI11 would take "-1" for a huge count, and "010" for 8.
inline CLI::Validator WholeNumber() {
  return {[](std::string& text) -> std::string {
            if (text.empty() || text.size() > 9 ||
                text.find_first_not_of("0123456789") != std::string::npos) {
              return "\"" + text + "\" is not a whole number such as 10";
            }
            text = std::to_string(std::stoul(text));
            return "";
          },
          ""};
}

// An unset variable in a CI script must not turn the gate off.
inline CLI::Validator NotEmpty(const char* complaint) {
  return {[complaint](const std::string& text) {
            return text.empty() ? complaint : "";
          },
          ""};
}

inline void AddGateFlags(CLI::App& command, archive::GateFlags& gate,
                         const std::string& limit_help) {
  AddOption(command, "--fail-above", "PERCENT", gate.fail_above, limit_help)
      ->check(NotEmpty("needs a percentage, such as 5%"));
  AddOption(command, "--gate-on", "memory|energy", gate.also,
            "Hold this to the same limit as the time; may be repeated")
      ->delimiter(',')
      ->check(CLI::IsMember({"memory", "energy"}).description(""));
  CLI::Option* strict = command.add_flag(
      "--strict", gate.strict,
      "Exit with 3 too if a case is inconclusive or undecided");
  command
      .add_flag("--allow-undecided", gate.allow_undecided,
                "Exit with 0, not 4, if the gate cannot tell")
      ->excludes(strict);
  AddOption(command, "--allow-unreachable", "N", gate.allow_unreachable,
            "Pass with up to N boards down [0]")
      ->transform(WholeNumber());
}

inline void AddFollowFlags(CLI::App& command, runs::FollowOptions& options) {
  AddOption(command, "--out", "DIR", options.out,
            "Where to write report.html and results.json [.]");
  AddOption(command, "--baseline", "DEVICE", options.baseline,
            "Give every device's times as ratios to this one's");
  command.add_flag("--json", options.json,
                   "Print results.json instead of a table");
  AddOption(command, "--require", "SELECTOR", options.require,
            "On these devices an unsupported case is a failure");
  AddGateFlags(command, options.gate,
               "Exit with 3 if a case is worse than the one it is `against` by "
               "more than this, and with 4 if that cannot be told");
  command.add_flag("--detach", options.detach,
                   "Leave once the devices have their jobs; `resume` collects");
  AddOption(command, "--reconnect-for", "TIME", options.reconnect_for,
            "How long to wait for a device that does not answer [1m once it "
            "has answered]");
  command.add_flag(
      "--share-board", options.share_board,
      "Let `local` measure while another agent on this machine does");
}

inline void AddLoginFlags(CLI::App& command, devices::DeployOptions& options) {
  deploy::SshFlags& ssh = options.targets.ssh;
  AddOption(command, "-i", "FILE", ssh.identities, "A key for ssh");
  AddOption(command, "-p", "PORT", ssh.port, "The port for ssh");
  AddOption(command, "-o", "OPTION", ssh.options,
            "An option for ssh; may be repeated");
  AddOption(command, "-F", "FILE", ssh.config, "A config file for ssh");
  AddOption(command, "-J", "HOST", ssh.jump, "A jump host for ssh");
  AddOption(command, "--sudo-password-file", "FILE", options.sudo_password_file,
            "Its first line is the password for sudo [ask on the terminal]");
}

}  // namespace boardbench::cli

#endif  // BOARDBENCH_COORDINATOR_CLI_FLAGS_H_
