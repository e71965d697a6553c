#include "common/base/text.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace boardbench {
namespace {

std::string ThreeDigits(double value, const char* unit) {
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return absl::StrFormat("%.*f %s", decimals, value, unit);
}

// Edits from `a` to `b`, where swapping two neighbours is one edit.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1,
                                        std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

bool IsControl(uint32_t code) {
  const bool reorders_text =
      (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || reorders_text;
}

}  // namespace

std::string ValidUtf8(std::string_view bytes) {
  std::string text;
  auto next = bytes.begin();
  while (true) {
    const auto invalid = utf8::find_invalid(next, bytes.end());
    text.append(next, invalid);
    if (invalid == bytes.end()) return text;
    text += "\uFFFD";
    next = invalid + 1;
  }
}

std::string Printable(std::string_view bytes) {
  const std::string valid = ValidUtf8(bytes);
  std::string text;
  for (auto next = valid.begin(); next != valid.end();) {
    const uint32_t code = utf8::unchecked::next(next);
    if (code == '\n' || code == '\t') {
      text += ' ';
    } else if (!IsControl(code)) {
      utf8::unchecked::append(code, std::back_inserter(text));
    } else if (code <= 0xff) {
      absl::StrAppendFormat(&text, "\\x%02x", code);
    } else {
      absl::StrAppendFormat(&text, "\\u%04x", code);
    }
  }
  return text;
}

std::string FormatTime(Seconds time) {
  double value = time.count();
  if (value == 0) return "0 s";
  for (const char* unit : {"s", "ms", "µs"}) {
    if (value >= 0.9995) return ThreeDigits(value, unit);
    value *= 1000;
  }
  return ThreeDigits(value, "ns");
}

std::string FormatWait(Seconds time) {
  if (time.count() < 0.9995) {
    return absl::StrFormat("%.0f ms", time.count() * 1000);
  }
  if (time.count() < 9.95) return absl::StrFormat("%.2g s", time.count());
  const auto two_units = [](int64_t amount, const char* large,
                            const char* small) {
    return absl::StrCat(
        amount / 60, " ", large,
        amount % 60 == 0 ? "" : absl::StrCat(" ", amount % 60, " ", small));
  };
  const int64_t seconds = std::llround(time.count());
  if (seconds < 60) return absl::StrCat(seconds, " s");
  if (seconds < 3600) return two_units(seconds, "min", "s");
  return two_units((seconds + 59) / 60, "h", "min");
}

std::string FormatBytes(double bytes) {
  if (bytes < 1024) return absl::StrFormat("%.0f B", bytes);
  for (const char* unit : {"KiB", "MiB", "GiB"}) {
    bytes /= 1024;
    if (bytes < 1023.5) return ThreeDigits(bytes, unit);
  }
  return ThreeDigits(bytes / 1024, "TiB");
}

std::string Count(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", AbslView(noun), count == 1 ? "" : "s");
}

std::optional<std::string> NearestName(std::string_view name,
                                       const std::vector<std::string>& valid) {
  constexpr size_t kLongestCompared = 80;
  const std::string typed =
      absl::AsciiStrToLower(AbslView(name.substr(0, kLongestCompared)));
  std::optional<std::string> nearest;
  size_t least = std::max<size_t>(1, typed.size() / 3) + 1;
  for (const std::string& candidate : valid) {
    const std::string lower =
        absl::AsciiStrToLower(candidate.substr(0, kLongestCompared));
    const bool abbreviates = typed.size() >= 3 && lower.starts_with(typed);
    const size_t distance = abbreviates ? 1 : EditDistance(typed, lower);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string SuggestName(std::string_view name,
                        const std::vector<std::string>& valid) {
  constexpr size_t kMostListed = 20;
  if (const auto nearest = NearestName(name, valid)) {
    return absl::StrCat("did you mean \"", *nearest, "\"?");
  }
  const size_t listed = std::min(valid.size(), kMostListed);
  return absl::StrCat(
      "choose from: ",
      absl::StrJoin(valid.begin(), valid.begin() + listed, ", "),
      listed < valid.size() ? ", ..." : "");
}

}  // namespace boardbench
