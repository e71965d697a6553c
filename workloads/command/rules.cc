#include "workloads/command/rules.h"

#include <cmath>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace boardbench {
namespace {

// A number is a distance, and "1%" a share of the value.
std::optional<ValueRange> Around(const ParamValue& value,
                                 const ParamValue& tolerance) {
  double slack = tolerance.number_value();
  if (tolerance.has_string_value()) {
    absl::string_view text = tolerance.string_value();
    if (!absl::ConsumeSuffix(&text, "%") || !absl::SimpleAtod(text, &slack)) {
      return std::nullopt;
    }
    slack *= std::abs(value.number_value()) / 100;
  } else if (!tolerance.has_number_value()) {
    return std::nullopt;
  }
  if (!value.has_number_value() || !(slack >= 0) ||
      !std::isfinite(value.number_value() + slack)) {
    return std::nullopt;
  }
  // In binary, 0.7 + 0.1 falls just short of 0.8.
  if (slack > 0) {
    slack += 2 * std::numeric_limits<double>::epsilon() *
             (std::abs(value.number_value()) + slack);
  }
  return ValueRange{value.number_value() - slack, value.number_value() + slack};
}

}  // namespace

bool IsScratchName(const std::string& name) {
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    if (part.empty() || part == "." || part == "..") return false;
  }
  return !absl::StrContains(name, '\0');
}

std::optional<ValueRange> ExpectedRange(const ParamValue& entry,
                                        const ParamValue& tolerance) {
  if (!entry.has_struct_value()) return Around(entry, tolerance);
  const Params keys(entry.struct_value());
  const int count = entry.struct_value().fields_size();
  if (keys.Has("value")) {
    const bool own = keys.Has("tolerance");
    if (count != (own ? 2 : 1)) return std::nullopt;
    return Around(keys.Find("value"), own ? keys.Find("tolerance") : tolerance);
  }
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  ValueRange range{-kEndless, kEndless};
  for (const auto& [key, bound] : entry.struct_value().fields()) {
    if ((key != "min" && key != "max") || !bound.has_number_value() ||
        !std::isfinite(bound.number_value())) {
      return std::nullopt;
    }
    (key == "min" ? range.low : range.high) = bound.number_value();
  }
  if (count == 0 || range.low > range.high) return std::nullopt;
  return range;
}

}  // namespace boardbench
