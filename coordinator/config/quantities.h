// Durations, sizes and other amounts as people type them.
#ifndef BOARDBENCH_COORDINATOR_CONFIG_QUANTITIES_H_
#define BOARDBENCH_COORDINATOR_CONFIG_QUANTITIES_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/base/clock.h"

namespace boardbench::config {

// "500ms", "5s", "1.5 min", "1h30m". A number needs a unit, unless it is 0.
std::optional<Seconds> ParseDuration(const std::string& text);

// "50C" or "50 °C", from 0 to 150.
std::optional<double> ParseCelsius(const std::string& text);

// "2%" gives 0.02.
std::optional<double> ParsePercentage(const std::string& text);

// A number from 0 up, with or without `unit`, which is in lower case.
std::optional<double> ParseAmount(const std::string& text,
                                  const std::string& unit);

// "512MB" or "1.5 GiB". Under a million, a number needs a unit.
std::optional<double> ParseBytes(const std::string& text);

// InvalidArgument unless it is three letters.
absl::Status CheckCurrency(const std::string& code);

}  // namespace boardbench::config

#endif  // BOARDBENCH_COORDINATOR_CONFIG_QUANTITIES_H_
