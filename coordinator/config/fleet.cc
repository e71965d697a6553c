#include "coordinator/config/fleet.h"

#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/address.h"
#include "coordinator/config/toml_file.h"

namespace boardbench {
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
  ASSIGN_OR_RETURN(const HostPort parsed, ParseHostPort(address));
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

absl::StatusOr<std::string> ReadChecked(
    const TomlFile& file, const toml::node& node, const std::string& key,
    absl::Status (*check)(const std::string&)) {
  ASSIGN_OR_RETURN(std::string text, file.Text(node, key));
  const absl::Status valid = check(text);
  if (!valid.ok()) return file.Error(node, valid.message());
  return text;
}

absl::StatusOr<Device> ReadDevice(const TomlFile& file,
                                  const toml::table& table) {
  RETURN_IF_ERROR(
      file.CheckKeys(table, {"name", "address", "tags"}, "in a device"));
  for (const char* key : {"name", "address"}) {
    if (!table.contains(key)) {
      return file.Error(
          table, absl::StrCat("this device has no ", key, "; add a line ", key,
                              " = \"...\""));
    }
  }
  Device device;
  ASSIGN_OR_RETURN(device.name,
                   ReadChecked(file, *table.get("name"), "name", CheckName));
  ASSIGN_OR_RETURN(device.address, ReadChecked(file, *table.get("address"),
                                               "address", CheckAddress));
  if (const toml::node* tags = table.get("tags")) {
    for (const toml::node* tag : TomlFile::Items(*tags)) {
      ASSIGN_OR_RETURN(device.tags.emplace_back(),
                       ReadChecked(file, *tag, "a tag", CheckTag));
    }
  }
  return device;
}

std::string DeviceTable(const Device& device) {
  std::string table = absl::StrCat("[[device]]\nname = \"", device.name,
                                   "\"\naddress = \"", device.address, "\"\n");
  if (device.tags.empty()) return table;
  std::vector<std::string> tags;
  tags.reserve(device.tags.size());
  for (const std::string& tag : device.tags)
    tags.push_back(TomlFile::Quote(tag));
  return absl::StrCat(table, "tags = [", absl::StrJoin(tags, ", "), "]\n");
}

std::string WithAddress(const TomlFile& file, const toml::node& old_address,
                        const std::string& address) {
  std::vector<std::string> lines = absl::StrSplit(file.text(), '\n');
  std::string& line = lines[old_address.source().begin.line - 1];
  const std::string old_text = old_address.value_or(std::string());
  const size_t at = line.find(old_text, old_address.source().begin.column - 1);
  if (at != std::string::npos) line.replace(at, old_text.size(), address);
  return absl::StrJoin(lines, "\n");
}

}  // namespace

absl::Status CheckDevice(const Device& device) {
  RETURN_IF_ERROR(CheckName(device.name));
  for (const std::string& tag : device.tags) RETURN_IF_ERROR(CheckTag(tag));
  return CheckAddress(device.address);
}

absl::StatusOr<std::vector<Device>> ParseFleet(std::string_view bytes,
                                               const std::string& file_name) {
  ASSIGN_OR_RETURN(const TomlFile file, TomlFile::Parse(bytes, file_name));
  RETURN_IF_ERROR(
      file.CheckKeys(file.root(), {"device"}, "outside any [[device]]"));
  ASSIGN_OR_RETURN(const auto tables, file.Tables("device"));
  std::vector<Device> devices;
  // Certificates do not tell names apart by case.
  std::map<std::string, const toml::node*> by_name;
  for (const toml::table* table : tables) {
    ASSIGN_OR_RETURN(devices.emplace_back(), ReadDevice(file, *table));
    const std::string& name = devices.back().name;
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

absl::StatusOr<std::string> FleetWith(const Device& device,
                                      std::string_view bytes,
                                      const std::string& file_name) {
  ASSIGN_OR_RETURN(const std::vector<Device> before,
                   ParseFleet(bytes, file_name));
  ASSIGN_OR_RETURN(const TomlFile file, TomlFile::Parse(bytes, file_name));
  ASSIGN_OR_RETURN(const auto tables, file.Tables("device"));
  const size_t index =
      absl::c_find_if(before,
                      [&](const Device& other) {
                        return absl::EqualsIgnoreCase(other.name, device.name);
                      }) -
      before.begin();

  std::string text = file.text();
  if (index < before.size()) {
    const Device& known = before[index];
    if (known.name != device.name) {
      return file.Error(
          *tables[index],
          absl::StrCat("the fleet has \"", known.name,
                       "\" already; names must differ in more than case"));
    }
    if (!device.tags.empty() && device.tags != known.tags) {
      return file.Error(
          *tables[index],
          absl::StrCat(
              known.name,
              " is in the fleet with other tags; change them in this file"));
    }
    text = WithAddress(file, *tables[index]->get("address"), device.address);
  } else {
    while (!text.empty() && !text.ends_with("\n\n")) text += '\n';
    text += DeviceTable(device);
  }

  const absl::StatusOr<std::vector<Device>> after = ParseFleet(text, file_name);
  if (!after.ok() || after->size() <= index ||
      (*after)[index].address != device.address) {
    return file.Error(file.root(),
                      "cannot edit a fleet in this layout; give each device a "
                      "[[device]] line, with its keys on lines of their own");
  }
  return text;
}

}  // namespace boardbench
