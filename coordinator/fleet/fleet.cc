#include "coordinator/fleet/fleet.h"

#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "common/rpc/address.h"
#include "coordinator/config/quantities.h"
#include "coordinator/config/toml_file.h"

namespace boardbench::fleet {
namespace {

absl::Status CheckName(const std::string& name) {
  constexpr size_t kMaxLength = 63;
  const bool plain = absl::c_all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  });
  if (name.empty() || name.size() > kMaxLength || !plain ||
      !absl::ascii_isalnum(name.front())) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", name, "\" cannot name a device: use up to ", kMaxLength,
        " letters, digits, '-', '_' and '.', starting with a letter or digit"));
  }
  if (absl::EqualsIgnoreCase(name, kLocalDevice) ||
      absl::EqualsIgnoreCase(name, "all")) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", name,
                     "\" cannot name a device, since `--on` gives it a "
                     "meaning; choose another name"));
  }
  return absl::OkStatus();
}

absl::Status CheckAddress(const std::string& address) {
  ASSIGN_OR_RETURN(const rpc::HostPort parsed, rpc::ParseHostPort(address));
  if (parsed.port != 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", address, "\" has port 0; give the port that the agent listens on"));
}

absl::Status CheckTag(const std::string& tag) {
  if (!tag.empty() && tag.find(',') == std::string::npos)
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", tag, "\" cannot be a tag; write each tag apart, without commas"));
}

// Nothing that ssh, or a ProxyCommand's shell, could take for more than a name.
bool IsPlainName(absl::string_view name, absl::string_view punctuation) {
  return !name.empty() && name.front() != '-' &&
         absl::c_all_of(name, [&](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains(punctuation, c);
         });
}

absl::Status CheckVia(const std::string& via) {
  if (via == "ssh" || via == "direct") return absl::OkStatus();
  return absl::InvalidArgumentError(R"(via must be "ssh" or "direct")");
}

absl::Status CheckAccount(const std::string& user) {
  if (IsPlainName(user, "._-")) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", user,
      "\" is not a user name: use letters, digits, '.', '_' and '-'"));
}

absl::Status CheckOneLine(const std::string& text) {
  if (absl::c_none_of(text, absl::ascii_iscntrl) && ValidUtf8(text) == text)
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", text, "\" must be one line of UTF-8, without control characters"));
}

absl::Status CheckVariable(const std::string& setting) {
  const std::string name = setting.substr(0, setting.find('='));
  if (name == setting || !IsPlainName(name, "_") ||
      absl::ascii_isdigit(name.front())) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", name,
        "\" does not set a variable: write NAME=VALUE, with letters, "
        "digits and '_' in the name"));
  }
  return CheckOneLine(setting);
}

absl::Status CheckPrice(std::optional<double> price) {
  constexpr double kLeast = 1e-6;
  constexpr double kMost = 1e12;
  if (price && *price >= kLeast && *price <= kMost) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "price must be a number from 0.000001 to 1e12, without quotes or a "
      "currency, such as 99 or 129.50; the key `currency` names that");
}

absl::Status CheckSshOptions(const std::vector<std::string>& options) {
  for (size_t i = 0; i < options.size(); i += 2) {
    const std::string& flag = options[i];
    if (flag.size() != 2 || flag[0] != '-' ||
        !absl::StrContains("ipoFJ", flag[1]) || i + 1 == options.size() ||
        options[i + 1].empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("ssh options are -i, -p, -o, -F and -J, each followed "
                       "by its value; \"",
                       flag, "\" does not fit"));
    }
    RETURN_IF_ERROR(CheckOneLine(options[i + 1]));
  }
  return absl::OkStatus();
}

// Reads the keys that a table has, and keeps the first error.
class KeyReader {
 public:
  using Check = absl::Status (*)(const std::string&);

  KeyReader(const config::TomlFile& file, const toml::table& table)
      : file_(file), table_(table) {}

  std::string Text(const std::string& key, Check check) {
    const toml::node* node = table_.get(key);
    return node == nullptr ? "" : Checked(*node, key, check);
  }

  std::vector<std::string> List(const std::string& key,
                                const std::string& item_name, Check check) {
    std::vector<std::string> items;
    if (const toml::node* list = table_.get(key)) {
      for (const toml::node* item : config::TomlFile::Items(*list))
        items.push_back(Checked(*item, item_name, check));
    }
    return items;
  }

  bool Flag(const std::string& key) {
    const toml::node* node = table_.get(key);
    if (node == nullptr) return false;
    if (!node->is_boolean())
      status_.Update(
          file_.Error(*node, key + " must be true or false, without quotes"));
    return node->value_or(false);
  }

  std::optional<double> Price() {
    const toml::node* node = table_.get("price");
    if (node == nullptr) return std::nullopt;
    const std::optional<double> price =
        node->is_number() ? node->value<double>() : std::nullopt;
    const absl::Status valid = CheckPrice(price);
    if (!valid.ok()) status_.Update(file_.Error(*node, valid.message()));
    return price;
  }

  const absl::Status& status() const { return status_; }

 private:
  std::string Checked(const toml::node& node, const std::string& name,
                      Check check) {
    const absl::StatusOr<std::string> text = file_.Text(node, name);
    status_.Update(text.status());
    if (!text.ok()) return "";
    const absl::Status valid = check(*text);
    if (!valid.ok()) status_.Update(file_.Error(node, valid.message()));
    return *text;
  }

  const config::TomlFile& file_;
  const toml::table& table_;
  absl::Status status_;
};

absl::StatusOr<Device> ReadDevice(const config::TomlFile& file,
                                  const toml::table& table) {
  RETURN_IF_ERROR(file.CheckKeys(
      table,
      {"name", "address", "tags", "via", "ssh", "ssh_options", "no_root",
       "run_as", "python", "env", "allow_commands", "allow_sensors",
       "allow_power_control", "power_command", "price", "currency"},
      "in a device"));
  for (const char* key : {"name", "address"}) {
    if (!table.contains(key)) {
      return file.Error(
          table, absl::StrCat("this device has no ", key, "; add a line ", key,
                              " = \"...\""));
    }
  }
  KeyReader keys(file, table);
  Device device{
      .name = keys.Text("name", CheckName),
      .address = keys.Text("address", CheckAddress),
      .tags = keys.List("tags", "a tag", CheckTag),
      .via_ssh = keys.Text("via", CheckVia) == "ssh",
      .ssh = {.destination = keys.Text("ssh", CheckDestination),
              .options =
                  keys.List("ssh_options", "an ssh option", CheckOneLine)},
      .service = {.no_root = keys.Flag("no_root"),
                  .run_as = keys.Text("run_as", CheckAccount),
                  .python = keys.Text("python", CheckOneLine),
                  .env = keys.List("env", "a variable", CheckVariable),
                  .allow_commands = keys.Flag("allow_commands"),
                  .allow_sensors = keys.Flag("allow_sensors"),
                  .allow_power_control = keys.Flag("allow_power_control")},
      .power_command =
          keys.List("power_command", "power_command", CheckOneLine),
      .price = keys.Price(),
      .currency =
          absl::AsciiStrToUpper(keys.Text("currency", config::CheckCurrency))};
  // One text is a line for the shell.
  if (table["power_command"].is_string()) {
    device.power_command.insert(device.power_command.begin(), {"sh", "-c"});
  }
  RETURN_IF_ERROR(keys.status());
  const absl::Status paired = CheckSshOptions(device.ssh.options);
  if (!paired.ok())
    return file.Error(*table.get("ssh_options"), paired.message());
  return device;
}

}  // namespace

absl::Status CheckDestination(const std::string& destination) {
  const size_t at = destination.rfind('@');
  const std::string host = destination.substr(at + 1);
  if (absl::c_count(host, ':') == 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", destination,
                     "\" has a port; give ssh's with -p, and the agent's with "
                     "--agent-port"));
  }
  if (IsPlainName(host, "._-:%") &&
      (at == std::string::npos ||
       IsPlainName(destination.substr(0, at), "._-@"))) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", destination,
      "\" is not a host to log in to: write [USER@]HOST with letters, "
      "digits, '.', '_' and '-', or give it an alias in your ssh config"));
}

absl::Status CheckDevice(const Device& device) {
  if (!device.ssh.destination.empty())
    RETURN_IF_ERROR(CheckDestination(device.ssh.destination));
  RETURN_IF_ERROR(CheckName(device.name));
  for (const std::string& tag : device.tags) RETURN_IF_ERROR(CheckTag(tag));
  RETURN_IF_ERROR(CheckSshOptions(device.ssh.options));
  const ServiceSettings& service = device.service;
  if (!service.run_as.empty()) RETURN_IF_ERROR(CheckAccount(service.run_as));
  RETURN_IF_ERROR(CheckOneLine(service.python));
  for (const std::string& setting : service.env)
    RETURN_IF_ERROR(CheckVariable(setting));
  if (device.price) RETURN_IF_ERROR(CheckPrice(device.price));
  return CheckAddress(device.address);
}

absl::StatusOr<std::vector<Device>> ParseFleet(std::string_view bytes,
                                               const std::string& file_name) {
  ASSIGN_OR_RETURN(const config::TomlFile file,
                   config::TomlFile::Parse(bytes, file_name));
  RETURN_IF_ERROR(
      file.CheckKeys(file.root(), {"device"}, "outside any [[device]]"));
  ASSIGN_OR_RETURN(const auto tables, file.Tables("device"));
  std::vector<Device> devices;
  // Certificates do not tell names apart by case.
  std::map<std::string, const toml::node*> by_name;
  std::string first_currency;
  for (const toml::table* table : tables) {
    ASSIGN_OR_RETURN(devices.emplace_back(), ReadDevice(file, *table));
    const std::string& name = devices.back().name;
    const std::string& currency = devices.back().currency;
    if (first_currency.empty()) first_currency = currency;
    if (!currency.empty() && currency != first_currency) {
      return file.Error(
          *table->get("currency"),
          absl::StrCat(
              "currencies are mixed: ", name, " is in ", currency,
              " and an earlier device in ", first_currency,
              "; boardbench converts none, so give every price in one"));
    }
    const auto [first, is_new] =
        by_name.try_emplace(absl::AsciiStrToLower(name), table->get("name"));
    if (!is_new) {
      return file.Error(
          *table->get("name"),
          absl::StrCat("duplicate device \"", name, "\", also on line ",
                       first->second->source().begin.line,
                       "; rename or remove one of them"));
    }
  }
  return devices;
}

}  // namespace boardbench::fleet
