#include "common/table/cell.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <span>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/text.h"

namespace boardbench::table {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::string_view kSpaces[] = {" ",      "\t",     "\n",     "\u00A0",
                                        "\u2007", "\u2009", "\u200B", "\u202F",
                                        "\u3000", "\uFEFF"};
constexpr std::string_view kMinusSigns[] = {"-", "\u2212", "\u2013"};
constexpr std::string_view kGroupSeparators[] = {" ",      "\u00A0", "\u2009",
                                                 "\u202F", "'",      "\u2019"};

// Removes and returns the one of `words` that `text` starts with, if any.
std::string_view TakeAny(std::string_view& text, Words words) {
  for (const std::string_view word : words) {
    if (!text.starts_with(word)) continue;
    text.remove_prefix(word.size());
    return word;
  }
  return {};
}

bool Take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && absl::ascii_isdigit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// "-" or "".
const char* TakeSign(std::string_view& text) {
  return Take(text, '+') || TakeAny(text, kMinusSigns).empty() ? "" : "-";
}

// Appends the digits before the decimal mark to `plain`. False if they are
// grouped, but not in threes.
bool TakeWholePart(std::string_view& text, DecimalMark mark,
                   std::string& plain) {
  const std::string_view lead = TakeDigits(text);
  plain += lead;
  if (lead.empty() || lead.size() > 3 || lead[0] == '0') return true;
  const std::string_view other_mark = mark == DecimalMark::kPoint ? "," : ".";
  std::string_view separator = TakeAny(text, {&other_mark, 1});
  if (separator.empty()) separator = TakeAny(text, kGroupSeparators);
  if (separator.empty()) return true;
  do {
    const std::string_view group = TakeDigits(text);
    if (group.size() != 3) return false;
    plain += group;
  } while (!TakeAny(text, {&separator, 1}).empty());
  return true;
}

// A number as C writes it, apart from "inf" and "nan".
std::optional<double> ParsePlain(std::string_view text) {
  if (text.empty() ||
      !(absl::ascii_isdigit(text.back()) || text.back() == '.')) {
    return std::nullopt;
  }
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end) return std::nullopt;
  return error == std::errc() ? value : std::numeric_limits<double>::infinity();
}

bool IsAnyOf(std::string_view text, Words words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return absl::EqualsIgnoreCase(AbslView(text), AbslView(word));
  });
}

}  // namespace

std::string_view Trim(std::string_view text) {
  const auto may_be_space = [](char c) {
    return static_cast<signed char>(c) <= ' ';
  };
  while (!text.empty() && may_be_space(text.front())) {
    if (TakeAny(text, kSpaces).empty()) break;
  }
  while (!text.empty() && may_be_space(text.back())) {
    const auto* space =
        std::find_if(std::begin(kSpaces), std::end(kSpaces),
                     [&](std::string_view s) { return text.ends_with(s); });
    if (space == std::end(kSpaces)) break;
    text.remove_suffix(space->size());
  }
  return text;
}

std::optional<double> ParseNumber(std::string_view text, DecimalMark mark) {
  if (mark == DecimalMark::kPoint) {
    if (const auto value = ParsePlain(text)) return value;
  }
  std::string plain = TakeSign(text);
  if (!TakeWholePart(text, mark, plain)) return std::nullopt;
  if (Take(text, static_cast<char>(mark))) {
    const std::string_view fraction = TakeDigits(text);
    // "1." is a number, but "1," is a number and a delimiter.
    if (fraction.empty() && mark == DecimalMark::kComma) return std::nullopt;
    plain += '.';
    plain += fraction;
  }
  if (Take(text, 'e') || Take(text, 'E')) {
    plain += 'e';
    plain += TakeSign(text);
    plain += TakeDigits(text);
  }
  return text.empty() ? ParsePlain(plain) : std::nullopt;
}

bool IsNumber(std::string_view text) {
  return ParseNumber(text, DecimalMark::kPoint) ||
         ParseNumber(text, DecimalMark::kComma);
}

bool IsInteger(std::string_view text) {
  Take(text, '-');
  return !TakeDigits(text).empty() && text.empty();
}

bool IsSpreadsheetError(std::string_view text) {
  static constexpr std::string_view kNotAvailable[] = {"N/A", "NA",  "NV",
                                                       "N/D", "N/B", "Н/Д"};
  if (!Take(text, '#')) return false;
  const bool shouts = (text.ends_with('!') || text.ends_with('?')) &&
                      std::none_of(text.begin(), text.end(), [](char c) {
                        return c == ' ' || absl::ascii_islower(c);
                      });
  return shouts || IsAnyOf(text, kNotAvailable);
}

bool MarksMissingValue(std::string_view text) {
  static constexpr std::string_view kMarks[] = {
      "na",   "n/a",    "n.a.",   "<na>",    "nan", "-nan",
      "null", "none",   "nil",    "missing", "?",   "-",
      "--",   "\u2013", "\u2014", ".",       "\\N"};
  return IsAnyOf(text, kMarks) || IsSpreadsheetError(text);
}

bool IsInfinity(std::string_view text) {
  static constexpr std::string_view kNames[] = {"inf", "infinity", "∞"};
  TakeSign(text);
  return IsAnyOf(text, kNames);
}

bool LabelsSummary(std::string_view text) {
  static constexpr std::string_view kLabels[] = {
      "total", "totals", "subtotal", "grand total", "sum",   "all",
      "mean",  "median", "average",  "avg",         "summe", "gesamt"};
  if (text.ends_with(':')) text.remove_suffix(1);
  return IsAnyOf(text, kLabels);
}

bool ResemblesValue(std::string_view text) {
  static constexpr std::string_view kLeads[] = {"$", "€", "£", "¥", "(", "<",
                                                ">", "~", "=", "'", ".", " "};
  if (MarksMissingValue(text) || IsInfinity(text)) return true;
  TakeSign(text);
  while (!TakeAny(text, kLeads).empty()) TakeSign(text);
  return !TakeDigits(text).empty();
}

}  // namespace boardbench::table
