#include "coordinator/config/toml_file.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <iterator>
#include <optional>
#include <sstream>
#include <tuple>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/table/text_encoding.h"

namespace boardbench::config {
namespace {

// Web pages and word processors put no-break spaces where spaces were typed.
// In a file that is valid as it is, they can only be inside text, and stay.
toml::table ParseForgivingly(const std::string& text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error&) {
    return toml::parse(absl::StrReplaceAll(text, {{"\u00a0", " "}}));
  }
}

// toml++ limits how deep values nest, but recurses once for each part of a key.
// Returns the line of a key with too many.
std::optional<size_t> FindEndlessKey(const std::string& text) {
  if (static_cast<size_t>(absl::c_count(text, '.')) < kMaxTomlDepth)
    return std::nullopt;
  static const RE2* const key = [] {
    const std::string part =
        R"((?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t\x{a0}]*)";
    return new RE2(absl::StrCat("(?:\\.[ \\t\\x{a0}]*", part, "){",
                                kMaxTomlDepth, "}[=\\]]"));
  }();
  re2::StringPiece match;
  if (!key->Match(text, 0, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  return 1 + std::count(text.data(), match.data(), '\n');
}

std::vector<const toml::node*> Inside(const toml::node& node) {
  std::vector<const toml::node*> inner;
  if (node.is_array()) inner = TomlFile::Items(node);
  if (node.is_table()) {
    for (const auto& [key, item] : *node.as_table()) inner.push_back(&item);
  }
  return inner;
}

// The line of something that lies more than `levels` below `node`.
std::optional<size_t> FindTooDeep(const toml::node& node, size_t levels) {
  for (const toml::node* item : Inside(node)) {
    if (levels == 0) return item->source().begin.line;
    if (const auto line = FindTooDeep(*item, levels - 1)) return line;
  }
  return std::nullopt;
}

absl::Status TooDeep(const std::string& name, size_t line) {
  return absl::InvalidArgumentError(absl::StrCat(
      name, ":", line, ": keys and lists nest deeper here than the limit of ",
      kMaxTomlDepth, " levels; put a name that has dots in quotes"));
}

std::string SyntaxAdvice(const std::string& text, size_t line_number) {
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  if (line_number < 1 || line_number > lines.size()) return "";
  const absl::string_view line =
      absl::StripAsciiWhitespace(lines[line_number - 1]);
  std::string quoted = absl::StrCat(", in `", line.substr(0, 120), "`");
  for (const char* curly : {"“", "”", "‘", "’"}) {
    if (absl::StrContains(line, curly)) return quoted + "; use straight quotes";
  }
  if (absl::StrContains(line, '\\')) {
    return quoted + "; write a path with / rather than a backslash";
  }
  const size_t equals = line.find('=');
  if (equals != absl::string_view::npos &&
      line.find_first_of("\"'[", equals) == absl::string_view::npos) {
    return quoted +
           "; text, durations and percentages need quotes, and numbers a "
           "decimal point and no commas";
  }
  return quoted;
}

// toml++ keeps a number's value and place, but not its digits.
TomlFile::Digits FindPaddedDecimals(re2::StringPiece text) {
  static const RE2* const padded = new RE2(R"((-?\d+\.\d*0)\b)");
  TomlFile::Digits found;
  toml::source_position place{1, 1};
  const char* passed = text.data();
  for (re2::StringPiece digits; RE2::FindAndConsume(&text, *padded, &digits);
       passed = digits.data()) {
    Advance({passed, digits.data()}, place);
    found.emplace(place, std::string(digits));
  }
  return found;
}

}  // namespace

void Advance(std::string_view text, toml::source_position& place) {
  for (const char byte : text) {
    if (byte == '\n') {
      place = {place.line + 1, 1};
    } else if ((byte & 0xc0) != 0x80) {
      ++place.column;
    }
  }
}

absl::StatusOr<TomlFile> TomlFile::Parse(std::string_view bytes,
                                         const std::string& name) {
  TomlFile file;
  file.name_ = name;
  ASSIGN_OR_RETURN(file.text_, table::DecodeText(bytes, name));
  if (const auto line = FindEndlessKey(file.text_)) return TooDeep(name, *line);
  try {
    file.root_ = ParseForgivingly(file.text_);
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    return absl::InvalidArgumentError(absl::StrCat(
        name, ":", line, ": this is not valid TOML (",
        AbslView(error.description()), ")", SyntaxAdvice(file.text_, line)));
  }
  if (const auto line = FindTooDeep(file.root_, kMaxTomlDepth))
    return TooDeep(name, *line);
  file.padded_ = {FindPaddedDecimals(file.text_)};
  return file;
}

void TomlFile::Attribute(const std::string& flag, const TomlFile* parsed) {
  for (std::vector<const toml::node*> left = Inside(root_); !left.empty();) {
    const toml::node* node = left.back();
    left.pop_back();
    origins_.try_emplace(node, flags_.size());
    absl::c_copy(Inside(*node), std::back_inserter(left));
  }
  flags_.push_back(flag);
  padded_.push_back(parsed == nullptr ? Digits() : parsed->padded_.front());
}

size_t TomlFile::OriginOf(const toml::node& node) const {
  return origins_.contains(&node) ? origins_.at(&node) : 0;
}

std::string TomlFile::Locate(const toml::node& node) const {
  if (origins_.contains(&node)) return flags_[origins_.at(&node)];
  return absl::StrCat(name_, ":",
                      std::max<size_t>(1, node.source().begin.line));
}

absl::Status TomlFile::Error(const toml::node& node,
                             absl::string_view message) const {
  return absl::InvalidArgumentError(absl::StrCat(Locate(node), ": ", message));
}

absl::Status TomlFile::CheckKeys(const toml::table& table,
                                 const std::vector<std::string>& valid,
                                 const std::string& place) const {
  for (const auto& [key, node] : table) {
    if (absl::c_linear_search(valid, key.str())) continue;
    return Error(
        node, absl::StrCat("unknown key \"", AbslView(key.str()), "\" ", place,
                           "; ", SuggestName(key.str(), valid)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> TomlFile::Text(const toml::node& node,
                                           const std::string& key) const {
  if (!node.is_string() || node.as_string()->get().empty()) {
    return Error(node, key + " must be text in quotes, and not empty");
  }
  return node.as_string()->get();
}

absl::StatusOr<std::vector<const toml::table*>> TomlFile::Tables(
    const std::string& key) const {
  std::vector<const toml::table*> tables;
  const toml::node* list = root_.get(key);
  if (list == nullptr) return tables;
  for (const toml::node* item : Items(*list)) {
    if (!list->is_array() || !item->is_table()) {
      return Error(*item, absl::StrCat("start each ", key, " with [[", key,
                                       "]], in double brackets"));
    }
    tables.push_back(item->as_table());
  }
  return tables;
}

bool TomlFile::IsWrittenBefore(const toml::node& a, const toml::node& b) const {
  const auto place = [this](const toml::node& node) {
    return std::tuple(OriginOf(node), node.source().begin.line,
                      node.source().begin.column);
  };
  return place(a) < place(b);
}

std::vector<TomlFile::Entry> TomlFile::EntriesAsWritten(
    const toml::table& table) const {
  std::vector<Entry> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  absl::c_stable_sort(entries, [this](const Entry& a, const Entry& b) {
    return IsWrittenBefore(*a.second, *b.second);
  });
  return entries;
}

std::optional<std::string> TomlFile::LostDigits(const toml::node& node) const {
  // toml++ will not round an integer that a double cannot hold.
  if (node.is_integer() && !node.value<double>())
    return absl::StrCat(node.as_integer()->get());
  if (!node.is_floating_point() || padded_.empty()) return std::nullopt;
  const Digits& padded = padded_[OriginOf(node)];
  const auto found = padded.find(node.source().begin);
  return found == padded.end() ? std::nullopt : std::optional(found->second);
}

// toml++ would sort the keys, and write 0.1 with 17 digits.
std::string TomlFile::Literal(const toml::node& node) const {
  if (node.is_string()) return Quote(node.as_string()->get());
  if (node.is_table())
    return "{ " + absl::StrJoin(Assignments(*node.as_table()), ", ") + " }";
  if (node.is_array()) {
    std::vector<std::string> items;
    for (const toml::node* item : Items(node)) items.push_back(Literal(*item));
    return "[" + absl::StrJoin(items, ", ") + "]";
  }
  if (const auto digits = LostDigits(node)) return *digits;
  if (node.is_floating_point()) {
    char digits[32] = {};
    std::to_chars(digits, digits + sizeof digits - 1, node.value_or(0.0));
    return absl::StrCat(digits,
                        std::strpbrk(digits, ".en") == nullptr ? ".0" : "");
  }
  std::ostringstream text;
  text << toml::toml_formatter(node);
  return text.str();
}

std::vector<std::string> TomlFile::Assignments(const toml::table& table) const {
  static const RE2* const bare = new RE2(R"([\w-]+)");
  std::vector<std::string> lines;
  for (const auto& [key, node] : EntriesAsWritten(table)) {
    lines.push_back(absl::StrCat(RE2::FullMatch(key, *bare) ? key : Quote(key),
                                 " = ", Literal(*node)));
  }
  return lines;
}

std::string TomlFile::Quote(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value<std::string>(ValidUtf8(text)),
                                 toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::vector<const toml::node*> TomlFile::Items(const toml::node& node) {
  if (!node.is_array()) return {&node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *node.as_array()) items.push_back(&item);
  return items;
}

}  // namespace boardbench::config
