#include "coordinator/fleet/fleet.h"

#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "coordinator/config/toml_file.h"

namespace boardbench::fleet {
namespace {

std::string TextValue(const std::string& text) {
  return text.empty() ? "" : config::TomlFile::Quote(text);
}

std::string ListValue(std::vector<std::string> items) {
  for (std::string& item : items) item = config::TomlFile::Quote(item);
  return items.empty() ? ""
                       : absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

// With the fewest digits that read back as the same number.
std::string NumberValue(std::optional<double> number) {
  if (!number) return "";
  std::array<char, 32> digits{};
  return {
      digits.data(),
      std::to_chars(digits.data(), digits.data() + digits.size(), *number).ptr};
}

// Each key with its value in TOML, which is empty for a key to leave out.
std::vector<std::pair<std::string, std::string>> Keys(const Device& device) {
  const ServiceSettings& service = device.service;
  return {{"name", TextValue(device.name)},
          {"address", TextValue(device.address)},
          {"tags", ListValue(device.tags)},
          {"price", NumberValue(device.price)},
          {"via", TextValue(device.via_ssh ? "ssh" : "")},
          {"ssh", TextValue(device.ssh.destination)},
          {"ssh_options", ListValue(device.ssh.options)},
          {"no_root", service.no_root ? "true" : ""},
          {"run_as", TextValue(service.run_as)},
          {"python", TextValue(service.python)},
          {"env", ListValue(service.env)},
          {"allow_commands", service.allow_commands ? "true" : ""},
          {"allow_sensors", service.allow_sensors ? "true" : ""},
          {"allow_power_control", service.allow_power_control ? "true" : ""}};
}

// Changes a fleet's text in place, around the user's comments.
class FleetEditor {
 public:
  static absl::StatusOr<FleetEditor> Open(std::string_view bytes,
                                          const std::string& file_name) {
    FleetEditor editor;
    editor.file_name_ = file_name;
    ASSIGN_OR_RETURN(editor.devices_, ParseFleet(bytes, file_name));
    ASSIGN_OR_RETURN(editor.file_, config::TomlFile::Parse(bytes, file_name));
    ASSIGN_OR_RETURN(editor.tables_, editor.file_.Tables("device"));
    return editor;
  }

  const Device* Find(const std::string& name) const {
    for (const Device& device : devices_) {
      if (absl::EqualsIgnoreCase(device.name, name)) return &device;
    }
    return nullptr;
  }

  absl::Status Error(const Device& known, const std::string& message) const {
    return file_.Error(TableOf(known), message);
  }

  absl::StatusOr<std::string> Put(Device device) {
    for (std::string& tag : device.tags) tag = ValidUtf8(tag);
    const Device* known = Find(device.name);
    if (known == nullptr) {
      Append(device);
    } else if (known->name == device.name) {
      Update(*known, device);
    } else {
      return Error(
          *known,
          absl::StrCat("the fleet has \"", known->name,
                       "\" already; names must differ in more than case"));
    }
    return Finish();
  }

  absl::StatusOr<std::string> Remove(const Device& known) {
    const toml::table& table = TableOf(known);
    const size_t header = Offset(table.source().begin);
    Erase(header, text().find("]]", header) + 2);
    for (const auto& [key, value] : table) EraseKey(key, value);
    devices_.erase(devices_.begin() + (&known - devices_.data()));
    return Finish();
  }

 private:
  struct Edit {
    size_t begin;
    size_t end;
    std::string text;
  };

  const std::string& text() const { return file_.text(); }

  const toml::table& TableOf(const Device& known) const {
    return *tables_[&known - devices_.data()];
  }

  size_t LineEnd(size_t offset) const {
    return std::min(text().find('\n', offset), text().size());
  }

  // The parser counts columns in code points.
  size_t Offset(const toml::source_position& position) const {
    size_t offset = 0;
    for (size_t line = 1; line < position.line; ++line)
      offset = LineEnd(offset) + 1;
    for (size_t column = 1; column < position.column && offset < text().size();
         ++column) {
      do {
        ++offset;
      } while ((text()[offset] & 0xc0) == 0x80);
    }
    return std::min(offset, text().size());
  }

  // With its line, unless a comment follows.
  void Erase(size_t begin, size_t end) {
    while (end < text().size() && absl::ascii_isblank(text()[end])) ++end;
    if (end == LineEnd(end)) {
      while (begin > 0 && absl::ascii_isblank(text()[begin - 1])) --begin;
      end = std::min(end + 1, text().size());
    }
    edits_.push_back({begin, end, ""});
  }

  // Those between a list's items, where a '#' cannot be part of a string.
  std::vector<std::string> CommentsIn(const toml::node& value) const {
    std::vector<std::string> comments;
    if (!value.is_array()) return comments;
    size_t offset = Offset(value.source().begin);
    const auto collect_until = [&](size_t end) {
      while ((offset = text().find('#', offset)) < end) {
        comments.push_back(text().substr(offset, LineEnd(offset) - offset));
        offset = LineEnd(offset);
      }
    };
    for (const toml::node& item : *value.as_array()) {
      collect_until(Offset(item.source().begin));
      offset = Offset(item.source().end);
    }
    collect_until(Offset(value.source().end));
    return comments;
  }

  void EraseKey(const toml::key& key, const toml::node& value) {
    const size_t begin = Offset(key.source().begin);
    const size_t end = Offset(value.source().end);
    const std::vector<std::string> comments = CommentsIn(value);
    if (comments.empty()) {
      Erase(begin, end);
    } else {
      edits_.push_back({begin, end, absl::StrJoin(comments, "\n")});
    }
  }

  // The old value's comments move above the key.
  void Replace(const toml::key& key, const toml::node& old,
               const std::string& value) {
    const size_t begin = Offset(key.source().begin);
    std::vector<std::string> lines = CommentsIn(old);
    lines.push_back(text().substr(begin, Offset(old.source().begin) - begin) +
                    value);
    const std::string indent(key.source().begin.column - 1, ' ');
    edits_.push_back(
        {begin, Offset(old.source().end), absl::StrJoin(lines, "\n" + indent)});
  }

  void Append(const Device& device) {
    std::string whole = text();
    while (!whole.empty() && !whole.ends_with("\n\n")) whole += '\n';
    whole += "[[device]]\n";
    for (const auto& [key, value] : Keys(device)) {
      if (!value.empty()) absl::StrAppend(&whole, key, " = ", value, "\n");
    }
    edits_.push_back({0, text().size(), whole});
    devices_.push_back(device);
  }

  void Update(const Device& known, const Device& device) {
    const toml::table& table = TableOf(known);
    const auto before = Keys(known);
    std::string added;
    for (const auto& entry : Keys(device)) {
      if (absl::c_linear_search(before, entry)) continue;
      const auto& [key, value] = entry;
      const auto old = table.find(key);
      if (old == table.end()) {
        absl::StrAppend(&added, key, " = ", value, "\n");
      } else if (value.empty()) {
        EraseKey(old->first, old->second);
      } else {
        Replace(old->first, old->second, value);
      }
    }
    size_t last = 0;
    for (const auto& [key, value] : table)
      last = std::max(last, LineEnd(Offset(value.source().end)));
    if (last == text().size() && !added.empty()) added.insert(0, "\n");
    last = std::min(last + 1, text().size());
    edits_.push_back({last, last, added});
    devices_[&known - devices_.data()] = device;
  }

  // Only text that reads back as the wanted devices gets out.
  absl::StatusOr<std::string> Finish() {
    absl::c_sort(
        edits_, [](const Edit& a, const Edit& b) { return a.begin > b.begin; });
    std::string edited = text();
    for (const Edit& edit : edits_)
      edited.replace(edit.begin, edit.end - edit.begin, edit.text);
    const absl::StatusOr<std::vector<Device>> after =
        ParseFleet(edited, file_name_);
    if (after.ok() && *after == devices_) return edited;
    return file_.Error(file_.root(),
                       "cannot edit a fleet in this layout; give each device a "
                       "[[device]] line, with its keys on lines of their own");
  }

  std::string file_name_;
  config::TomlFile file_;
  std::vector<const toml::table*> tables_;
  // What the edited text must say.
  std::vector<Device> devices_;
  std::vector<Edit> edits_;
};

}  // namespace

absl::StatusOr<std::string> FleetWith(const Device& device,
                                      std::string_view bytes,
                                      const std::string& file_name) {
  ASSIGN_OR_RETURN(FleetEditor editor, FleetEditor::Open(bytes, file_name));
  const Device* known = editor.Find(device.name);
  if (known == nullptr || known->name != device.name) return editor.Put(device);
  Device moved = *known;
  for (const std::string& tag : device.tags) {
    if (!absl::c_linear_search(moved.tags, ValidUtf8(tag)))
      moved.tags.push_back(tag);
  }
  moved.address = device.address;
  if (device.price) moved.price = device.price;
  moved.via_ssh |= device.via_ssh;
  return editor.Put(moved);
}

absl::StatusOr<std::string> FleetWithExactly(const Device& device,
                                             std::string_view bytes,
                                             const std::string& file_name) {
  ASSIGN_OR_RETURN(FleetEditor editor, FleetEditor::Open(bytes, file_name));
  return editor.Put(device);
}

absl::StatusOr<std::string> FleetWithout(const std::string& name,
                                         std::string_view bytes,
                                         const std::string& file_name) {
  ASSIGN_OR_RETURN(FleetEditor editor, FleetEditor::Open(bytes, file_name));
  const Device* known = editor.Find(name);
  if (known == nullptr) return std::string(bytes);
  return editor.Remove(*known);
}

}  // namespace boardbench::fleet
