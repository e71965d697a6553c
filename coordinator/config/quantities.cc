#include "coordinator/config/quantities.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"

namespace boardbench {
namespace {

std::string Compact(const std::string& text) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(text),
                             {{" ", ""}, {"\u00a0", ""}, {"\u202f", ""}});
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
  std::string number =
      absl::StrReplaceAll(Compact(text), {{"°", ""}, {"℃", "c"}});
  if (!number.ends_with('c')) return std::nullopt;
  number.pop_back();
  double celsius = 0;
  if (!absl::SimpleAtod(number, &celsius) || !(celsius >= 0 && celsius <= 150))
    return std::nullopt;
  return celsius;
}

std::optional<double> ParsePercentage(const std::string& text) {
  std::string number = Compact(text);
  if (!number.ends_with('%')) return std::nullopt;
  number.pop_back();
  double percent = 0;
  if (!absl::SimpleAtod(number, &percent) || !std::isfinite(percent) ||
      percent < 0) {
    return std::nullopt;
  }
  return percent / 100;
}

}  // namespace boardbench
