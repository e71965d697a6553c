#include "coordinator/suite/flag_case.h"

#include <optional>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "common/base/text.h"
#include "coordinator/suite/suite_secrets.h"
#include "workloads/catalog/params.h"

namespace boardbench::suite {
namespace {

toml::table& AddOnlyCase(toml::table& root) {
  root.insert("case", toml::array{toml::table{}});
  return *root["case"][0].as_table();
}

// Whether a variable would not get its value as it was typed. In a file, 0x10
// and 12e4 are plainly numbers; here they may be a mask and a commit.
bool AltersVariable(const std::string& key, const std::string& value,
                    const toml::table& root) {
  const toml::table* variables = root["env"].as_table();
  if (variables == nullptr || variables->empty() ||
      !absl::StrContains(key, '.'))
    return false;
  const std::optional<double> number =
      variables->cbegin()->second.value<double>();
  return number && ParamText(catalog::NumberValue(*number)) != value;
}

// The key may have dots and quotes, as in a suite.
absl::StatusOr<config::TomlFile> ParseSetting(const std::string& key,
                                              std::string value,
                                              const std::string& flag) {
  // Spaced as in a suite.
  if (key.ends_with(' ')) absl::StripLeadingAsciiWhitespace(&value);
  absl::StatusOr<config::TomlFile> parsed =
      config::TomlFile::Parse(key + " = " + value, flag);
  if (value.find_first_of("[{'\"") != 0 &&
      (!parsed.ok() || AltersVariable(key, value, parsed->root())))
    parsed = config::TomlFile::Parse(
        key + " = " + config::TomlFile::Quote(value), flag);
  if (parsed.ok()) return parsed;
  return absl::InvalidArgumentError(absl::StrReplaceAll(
      parsed.status().message(), {{flag + ":1:", flag + ":"}}));
}

}  // namespace

FlagCase::FlagCase(const std::string& workload, const std::string& origin)
    : table_(AddOnlyCase(file_.root())) {
  Add("workload", workload, origin);
}

absl::Status FlagCase::Set(const std::vector<std::string>& entries) {
  for (const std::string& entry : entries) RETURN_IF_ERROR(SetOne(entry));
  return absl::OkStatus();
}

absl::Status FlagCase::SetOne(const std::string& entry) {
  const auto malformed = [] {
    return absl::InvalidArgumentError(
        "--set needs KEY=VALUE, such as timeout=1h");
  };
  const size_t equals = entry.find('=');
  if (equals == 0 || equals == std::string::npos) return malformed();
  const std::string key = entry.substr(0, equals);
  const std::string flag =
      absl::StrCat("--set ", absl::StripAsciiWhitespace(key));
  ASSIGN_OR_RETURN(config::TomlFile parsed,
                   ParseSetting(key, entry.substr(equals + 1), flag));

  // Down the dotted key, through the tables that earlier flags began.
  toml::table* into = &table_;
  for (toml::table* from = &parsed.root(); from->size() == 1;) {
    const std::string part(from->begin()->first.str());
    toml::node& value = *from->get(part);
    from = value.as_table();
    const bool is_last = from == nullptr || from->is_inline();
    const auto [place, is_new] = is_last ? into->insert(part, std::move(value))
                                         : into->insert(part, toml::table{});
    toml::table* inner = place->second.as_table();
    if (!is_new && (is_last || inner == nullptr || inner->is_inline())) {
      return absl::InvalidArgumentError(
          absl::StrCat(flag, ": ", part, " is given already, by ",
                       file_.Locate(place->second)));
    }
    if (is_last) {
      file_.Attribute(flag, &parsed);
      settings_.push_back({entry, into, part});
      return absl::OkStatus();
    }
    into = inner;
  }
  return malformed();
}

std::string FlagCase::LiteralOf(const Setting& setting) const {
  return file_.Literal(*setting.table->get(setting.key));
}

absl::StatusOr<Suite> FlagCase::Finish(const std::string& name,
                                       const os::Path& directory) {
  Suite suite{.name = name, .directory = directory};
  for (const Setting& setting : settings_)
    suite.set_flags.push_back(LiteralOf(setting));
  ASSIGN_OR_RETURN(suite.secrets, ConcealInPlace(file_, directory));
  for (size_t i = 0; i < settings_.size(); ++i) {
    const std::string& entry = settings_[i].entry;
    const std::string now = LiteralOf(settings_[i]);
    // A comment may hold a secret too.
    const bool as_typed =
        now == suite.set_flags[i] && !absl::StrContains(entry, '#');
    suite.set_flags[i] =
        as_typed ? entry : entry.substr(0, entry.find('=') + 1) + now;
  }
  suite.text = absl::StrCat(
      "[[case]]\n", absl::StrJoin(file_.Assignments(table_), "\n"), "\n");
  return ReadCases(file_, std::move(suite));
}

}  // namespace boardbench::suite
