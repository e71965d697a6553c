#include "coordinator/deploy/targets.h"

#include <filesystem>
#include <set>
#include <utility>
#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/rpc/address.h"
#include "coordinator/deploy/inventory.h"
#include "coordinator/fleet/selector.h"

namespace boardbench::deploy {
namespace {

std::string Absolute(const std::string& path) {
  if (path.empty() || path == "none" || path.starts_with('~')) return path;
  return std::filesystem::absolute(path).lexically_normal();
}

// What two settings of one option have in common: "-p", or "-oconnecttimeout".
std::string OptionName(const std::string& flag, const std::string& value) {
  if (flag != "-o") return flag;
  return flag +
         absl::AsciiStrToLower(value.substr(0, value.find_first_of("= \t")));
}

std::multiset<std::string> Settings(const std::vector<std::string>& options) {
  std::multiset<std::string> settings;
  for (size_t i = 0; i + 1 < options.size(); i += 2)
    settings.insert(options[i] + options[i + 1]);
  return settings;
}

std::vector<std::string> Overlaid(const std::vector<std::string>& under,
                                  std::vector<std::string> over) {
  std::set<std::string> replaced;
  for (size_t i = 0; i + 1 < over.size(); i += 2)
    replaced.insert(OptionName(over[i], over[i + 1]));
  for (size_t i = 0; i + 1 < under.size(); i += 2) {
    if (!replaced.contains(OptionName(under[i], under[i + 1])))
      over.insert(over.end(), {under[i], under[i + 1]});
  }
  if (Settings(over) == Settings(under)) return under;
  std::vector<std::string> ordered;
  for (const char* flag : {"-F", "-J", "-p", "-i", "-o"}) {
    for (size_t i = 0; i + 1 < over.size(); i += 2) {
      if (over[i] == flag)
        ordered.insert(ordered.end(), {over[i], over[i + 1]});
    }
  }
  return ordered;
}

void AddTags(fleet::Device& device, const std::vector<std::string>& tags) {
  for (const std::string& tag : tags) {
    if (!absl::c_linear_search(device.tags, tag)) device.tags.push_back(tag);
  }
}

// Another port may be another board behind the same router.
bool ChangesPort(const SshFlags& flags, const fleet::Device& known) {
  SshFlags port = {.port = flags.port};
  for (const std::string& option : flags.options) {
    if (OptionName("-o", option) == "-oport") port.options.push_back(option);
  }
  return WithSshFlags(known.ssh.options, port) != known.ssh.options;
}

absl::StatusOr<Target> ParseHost(const std::string& text,
                                 const TargetOptions& options,
                                 const std::vector<fleet::Device>& fleet) {
  const size_t equals = text.find('=');
  const std::string destination = text.substr(equals + 1);
  RETURN_IF_ERROR(fleet::CheckDestination(destination));
  if (equals != std::string::npos)
    return Target{
        .device = {.name = text.substr(0, equals), .ssh = {destination}}};
  for (const fleet::Device& known : fleet) {
    if (known.name != text || known.ssh.destination.empty()) continue;
    if (known.ssh.destination != text || !ChangesPort(options.ssh, known))
      return Target{.device = known};
  }
  for (const fleet::Device& known : fleet) {
    if (known.ssh.destination == destination &&
        !ChangesPort(options.ssh, known))
      return Target{.device = known};
  }
  const std::string host = destination.substr(destination.rfind('@') + 1);
  if (host.find(':') != std::string::npos)
    return absl::InvalidArgumentError(
        absl::StrCat("name the device: write NAME=", destination));
  for (const fleet::Device& known : fleet) {
    if (known.name == host && !known.ssh.destination.empty() &&
        ChangesPort(options.ssh, known)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the fleet has ", host,
          " at another ssh port; name this board as NAME=", destination,
          ", or write ", host, "=", destination, " if it is the same one"));
    }
  }
  return Target{.device = {.name = host, .ssh = {destination}}};
}

// Lays what was named over the fleet's entry.
void Recall(Target& target, const fleet::Device& known) {
  const fleet::Device named = std::exchange(target.device, known);
  target.known = known;
  target.route_fixed = true;
  target.port = target.port.value_or(rpc::ParseHostPort(known.address)->port);
  target.device.ssh = {named.ssh.destination,
                       Overlaid(known.ssh.options, named.ssh.options)};
  AddTags(target.device, named.tags);
}

void SetVariable(std::vector<std::string>& env, const std::string& setting) {
  const std::string name = setting.substr(0, setting.find('='));
  const auto old = absl::c_find_if(env, [&](const std::string& other) {
    return other.starts_with(name + "=");
  });
  if (old == env.end()) {
    // A name that drops nothing is more likely a slip, which CheckDevice
    // reports.
    env.push_back(setting);
  } else if (name == setting) {
    env.erase(old);
  } else {
    *old = setting;
  }
}

absl::Status Apply(const TargetOptions& options, Target& target) {
  fleet::Device& device = target.device;
  fleet::ServiceSettings& service = device.service;
  if (options.no_root && target.known &&
      !target.known->ssh.destination.empty() && !service.no_root) {
    return absl::InvalidArgumentError(absl::StrCat(
        device.name, " was installed with root; run `boardbench remove ",
        device.name, "` before deploying it with --no-root"));
  }
  device.ssh.options = WithSshFlags(device.ssh.options, options.ssh);
  AddTags(device, options.tags);
  if (options.agent_port) target.port = options.agent_port;
  if (!options.via.empty()) {
    device.via_ssh = options.via == "ssh";
    target.route_fixed = true;
  }
  service.no_root |= options.no_root;
  service.run_as = options.run_as.value_or(service.run_as);
  service.python = options.python.value_or(service.python);
  service.allow_commands =
      options.allow_commands.value_or(service.allow_commands);
  service.allow_sensors = options.allow_sensors.value_or(service.allow_sensors);
  service.allow_power_control =
      options.allow_power_control.value_or(service.allow_power_control);
  for (const std::string& setting : options.env)
    SetVariable(service.env, setting);
  device.address = absl::StrCat("unresolved:", target.port.value_or(1));
  return fleet::CheckDevice(device);
}

absl::StatusOr<std::vector<Target>> Gather(
    const TargetOptions& options, const std::vector<fleet::Device>& fleet) {
  std::vector<Target> targets;
  if (!options.inventory.empty()) {
    ASSIGN_OR_RETURN(targets, ReadInventory(options.inventory));
  }
  for (const std::string& host : options.hosts) {
    ASSIGN_OR_RETURN(targets.emplace_back(), ParseHost(host, options, fleet));
  }
  for (const fleet::Device& known : fleet) {
    const auto named = absl::c_find_if(targets, [&](const Target& target) {
      return target.device.name == known.name;
    });
    if (named != targets.end()) {
      Recall(*named, known);
    } else if (options.all && !known.ssh.destination.empty()) {
      Recall(targets.emplace_back(Target{.device = known}), known);
    }
  }
  if (!targets.empty()) return targets;
  return absl::InvalidArgumentError(
      options.all ? "the fleet has no device that `boardbench deploy` "
                    "installed; name the hosts"
                  : "name the hosts, as in `boardbench deploy me@nano-1`, or "
                    "give --all or --inventory");
}

}  // namespace

std::vector<std::string> WithSshFlags(
    const std::vector<std::string>& remembered, const SshFlags& flags) {
  std::vector<std::string> given;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) given.insert(given.end(), {flag, value});
  };
  add("-F", Absolute(flags.config));
  add("-J", flags.jump);
  add("-p", flags.port);
  for (const std::string& identity : flags.identities)
    add("-i", Absolute(identity));
  for (const std::string& option : flags.options) add("-o", option);
  return Overlaid(remembered, given);
}

absl::StatusOr<std::vector<Target>> ChooseTargets(
    const TargetOptions& options, const std::vector<fleet::Device>& fleet) {
  ASSIGN_OR_RETURN(std::vector<Target> targets, Gather(options, fleet));
  if (!options.on.empty()) {
    std::vector<fleet::Device> devices;
    devices.reserve(targets.size());
    for (const Target& target : targets) devices.push_back(target.device);
    ASSIGN_OR_RETURN(devices, fleet::SelectDevices(devices, options.on));
    std::erase_if(targets, [&](const Target& target) {
      return !absl::c_linear_search(devices, target.device);
    });
    if (targets.empty())
      return absl::InvalidArgumentError(
          "`local` needs no deploying; choose boards with --on");
  }
  std::set<std::string> names;
  for (Target& target : targets) {
    RETURN_IF_ERROR(Apply(options, target));
    if (!names.insert(absl::AsciiStrToLower(target.device.name)).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("two hosts would be the device ", target.device.name,
                       "; name each as NAME=USER@HOST"));
    }
  }
  return targets;
}

}  // namespace boardbench::deploy
