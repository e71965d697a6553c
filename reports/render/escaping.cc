#include "reports/render/escaping.h"

#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace boardbench::render {
namespace {

bool IsOneOf(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

// Whether the character at `i` would start a list, a rule or an underline.
bool StartsBlock(std::string_view text, size_t i) {
  if (i == 0) return IsOneOf(text[0], "-+=");
  return IsOneOf(text[i], ".)") && text.find_first_not_of("0123456789") == i &&
         (i + 1 == text.size() || text[i + 1] == ' ');
}

// Sites find mentions and links in the text after it is unescaped, so only a
// character between can stop them.
bool StartsLink(std::string_view text, size_t i) {
  const std::string_view rest = text.substr(i + 1);
  if (rest.empty()) return false;
  return (text[i] == '@' && rest[0] != ' ') ||
         (IsOneOf(text[i], "#!") && absl::ascii_isdigit(rest[0])) ||
         (text[i] == ':' && rest.starts_with("//")) ||
         (rest[0] == '.' && text.substr(0, i + 1).ends_with("www"));
}

}  // namespace

std::string MarkdownText(std::string_view bytes) {
  const std::string text(absl::StripAsciiWhitespace(Printable(bytes)));
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool within_word = i > 0 && absl::ascii_isalnum(text[i - 1]) &&
                             absl::ascii_isalnum(text[i + 1]);
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (IsOneOf(c, "\\`*[]|~#$") || (c == '_' && !within_word) ||
        StartsBlock(text, i)) {
      escaped += '\\';
    }
    escaped += c;
    if (StartsLink(text, i)) escaped += "&#8203;";
  }
  return escaped;
}

std::string CsvText(std::string_view bytes) {
  const std::string text = Printable(bytes);
  std::string guarded;
  // A spreadsheet that expects semicolons starts a new cell after each.
  bool at_start = true;
  for (const char c : text) {
    if (at_start && IsOneOf(c, "=+-@")) guarded += '\'';
    at_start = c == ';' || (at_start && IsOneOf(c, " \""));
    guarded += c;
  }
  if (guarded.find_first_of(",\";") == std::string::npos) return guarded;
  return absl::StrCat("\"", absl::StrReplaceAll(guarded, {{"\"", "\"\""}}),
                      "\"");
}

std::string XmlText(std::string_view bytes) {
  const std::string text =
      absl::StrJoin(absl::StrSplit(AbslView(bytes), '\n'), "\n",
                    [](std::string* out, absl::string_view line) {
                      *out += Printable(StdView(line));
                    });
  // XML has no way to write the last two.
  return absl::StrReplaceAll(text, {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"\n", "&#10;"},
                                    {"\xef\xbf\xbe", "\uFFFD"},
                                    {"\xef\xbf\xbf", "\uFFFD"}});
}

}  // namespace boardbench::render
