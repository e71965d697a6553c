#include "coordinator/config/quantities.h"

#include <cmath>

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

}  // namespace boardbench::config
