#include "coordinator/deploy/inventory.h"

#include <map>
#include <set>
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/json/reader.h"
#include "coordinator/console/tool.h"

namespace boardbench::deploy {
namespace {

std::string AnsibleText(const json::Json& value) {
  if (const json::Json* wrapped = json::FindMember(value, "__ansible_unsafe"))
    return AnsibleText(*wrapped);
  if (value.IsString()) return json::StringOf(value);
  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> writer(text);
  value.Accept(writer);
  return text.GetString();
}

// The first of the names that is set.
std::string Variable(const json::Json& variables,
                     std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const json::Json& value = json::Member(variables, name);
        !value.IsNull())
      return AnsibleText(value);
  }
  return "";
}

// The hosts in `group` or any group under it.
std::set<std::string> HostsOf(const json::Json& listing,
                              const std::string& group) {
  std::set<std::string> hosts;
  std::set<std::string> seen = {group};
  for (std::vector<std::string> due = {group}; !due.empty();) {
    const json::Json& members = json::Member(listing, due.back());
    due.pop_back();
    for (const json::Json& host : json::Items(json::Member(members, "hosts")))
      hosts.insert(AnsibleText(host));
    for (const json::Json& child :
         json::Items(json::Member(members, "children"))) {
      if (seen.insert(AnsibleText(child)).second)
        due.push_back(AnsibleText(child));
    }
  }
  return hosts;
}

// At spaces outside quotes.
std::vector<std::string> Words(const std::string& text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && c == ' ') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

absl::Status AddSshArguments(const std::string& text, SshFlags& flags) {
  const std::vector<std::string> words = Words(text);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, 2);
    std::string value = words[i].substr(flag.size());
    if (flag == "-C" || flag == "-q" || flag == "-A") continue;
    if (value.empty() && i + 1 < words.size()) value = words[++i];
    if (flag == "-o") {
      flags.options.push_back(value);
    } else if (flag == "-i") {
      flags.identities.push_back(value);
    } else if (flag == "-J") {
      flags.jump = value;
    } else if (flag == "-F") {
      flags.config = value;
    } else if (flag == "-p") {
      flags.port = value;
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("its ssh arguments have \"", flag,
                       "\"; write that as -o NAME=VALUE"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Target> ReadHost(const std::string& host,
                                const json::Json& variables) {
  const auto or_host = [&](const std::string& text) {
    return text.empty() ? host : text;
  };
  const std::string user =
      Variable(variables, {"ansible_user", "ansible_ssh_user"});
  Target target;
  target.device.name = or_host(Variable(variables, {"boardbench_name"}));
  fleet::SshLogin& login = target.device.ssh;
  login.destination = absl::StrCat(
      user, user.empty() ? "" : "@",
      or_host(Variable(variables, {"ansible_host", "ansible_ssh_host"})));
  RETURN_IF_ERROR(fleet::CheckDestination(login.destination));
  SshFlags flags{
      .identities = {Variable(variables, {"ansible_ssh_private_key_file",
                                          "ansible_private_key_file"})},
      .port = Variable(variables, {"ansible_port", "ansible_ssh_port"})};
  for (const char* name : {"ansible_ssh_common_args", "ansible_ssh_extra_args"})
    RETURN_IF_ERROR(AddSshArguments(Variable(variables, {name}), flags));
  login.options = WithSshFlags({}, flags);
  const std::string port = Variable(variables, {"boardbench_port"});
  if (!port.empty() && !absl::SimpleAtoi(port, &target.port.emplace()))
    return absl::InvalidArgumentError("boardbench_port must be a number");
  return target;
}

absl::StatusOr<std::vector<Target>> TargetsIn(const json::Json& listing,
                                              const std::string& path) {
  std::map<std::string, std::set<std::string>> hosts;
  for (const std::string& host : HostsOf(listing, "all")) hosts[host];
  for (const auto& member : json::Members(listing)) {
    const std::string group = json::StringOf(member.name);
    if (group == "all" || group == "ungrouped" || group == "_meta") continue;
    for (const std::string& host : HostsOf(listing, group))
      hosts[host].insert(group);
  }
  const json::Json& all_variables =
      json::Member(json::Member(listing, "_meta"), "hostvars");
  std::vector<Target> targets;
  for (const auto& [host, groups] : hosts) {
    const json::Json& variables = json::Member(all_variables, host);
    if (Variable(variables, {"ansible_connection"}) == "local") continue;
    absl::StatusOr<Target> target = ReadHost(host, variables);
    if (!target.ok())
      return absl::InvalidArgumentError(
          absl::StrCat(path, ", host ", host, ": ", target.status().message()));
    target->device.tags.assign(groups.begin(), groups.end());
    targets.push_back(*std::move(target));
  }
  if (targets.empty())
    return absl::InvalidArgumentError(path +
                                      " has no hosts that are reached by ssh");
  return targets;
}

}  // namespace

absl::StatusOr<std::vector<Target>> ParseInventory(const std::string& listing,
                                                   const std::string& path) {
  const absl::StatusOr<json::Json> json = json::ParseJson(listing);
  if (json.ok() && json->IsObject()) return TargetsIn(*json, path);
  return absl::InvalidArgumentError(
      absl::StrCat("ansible-inventory printed no inventory for ", path,
                   "; try `ansible-inventory --list --inventory` on it"));
}

absl::StatusOr<std::vector<Target>> ReadInventory(const std::string& path) {
  if (!os::Exists(path))
    return absl::InvalidArgumentError(
        absl::StrCat("there is no inventory ", path));
  ASSIGN_OR_RETURN(
      const console::ToolResult listed,
      console::RunTool({"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=1",
                        "LC_ALL=C.UTF-8", "ansible-inventory", "--list",
                        "--inventory=" + path}));
  if (listed.missing) {
    return absl::InvalidArgumentError(
        "--inventory needs Ansible's own reader, ansible-inventory; install "
        "ansible-core");
  }
  if (!listed.ok) {
    return absl::InvalidArgumentError(absl::StrCat(
        "Ansible cannot read ", path, ": ", console::LastLines(listed.errors)));
  }
  return ParseInventory(listed.out, path);
}

}  // namespace boardbench::deploy
