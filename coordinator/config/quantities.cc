#include "coordinator/config/quantities.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"

namespace boardbench::config {
namespace {

std::string Compact(const std::string& text) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(text),
                             {{" ", ""}, {"\u00a0", ""}, {"\u202f", ""}});
}

// A finite number from 0 up, followed by `unit`.
std::optional<double> NumberBefore(absl::string_view unit,
                                   absl::string_view text) {
  double number = 0;
  if (!absl::ConsumeSuffix(&text, unit) || !absl::SimpleAtod(text, &number) ||
      !std::isfinite(number) || number < 0) {
    return std::nullopt;
  }
  return number;
}

}  // namespace

std::optional<Seconds> ParseDuration(const std::string& text) {
  const std::string short_units =
      absl::StrReplaceAll(Compact(text), {{"seconds", "s"},
                                          {"second", "s"},
                                          {"sec", "s"},
                                          {"minutes", "m"},
                                          {"minute", "m"},
                                          {"min", "m"},
                                          {"hours", "h"},
                                          {"hour", "h"},
                                          {"µs", "us"}});
  absl::Duration duration;
  if (!absl::ParseDuration(short_units, &duration) ||
      duration < absl::ZeroDuration() || duration == absl::InfiniteDuration()) {
    return std::nullopt;
  }
  return Seconds(absl::ToDoubleSeconds(duration));
}

std::optional<double> ParseCelsius(const std::string& text) {
  const std::optional<double> celsius = NumberBefore(
      "c", absl::StrReplaceAll(Compact(text), {{"°", ""}, {"℃", "c"}}));
  return celsius > 150 ? std::nullopt : celsius;
}

std::optional<double> ParsePercentage(const std::string& text) {
  const std::optional<double> percent = NumberBefore("%", Compact(text));
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

std::optional<double> ParseAmount(const std::string& text,
                                  const std::string& unit) {
  const std::optional<double> amount = NumberBefore(unit, Compact(text));
  return amount ? amount : NumberBefore("", Compact(text));
}

std::optional<double> ParseBytes(const std::string& text) {
  constexpr std::pair<const char*, double> kUnits[] = {
      {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},     {"tb", 1e12},
      {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
  for (const auto& [unit, bytes] : kUnits) {
    if (const auto count = NumberBefore(unit, Compact(text)))
      return *count * bytes;
  }
  const std::optional<double> bytes = ParseAmount(text, "b");
  return bytes >= 1e6 ? bytes : std::nullopt;
}

absl::Status CheckCurrency(const std::string& code) {
  if (code.size() == 3 && std::ranges::all_of(code, absl::ascii_isalpha))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "currency must be a code of three letters, such as \"USD\" or \"EUR\"");
}

}  // namespace boardbench::config
