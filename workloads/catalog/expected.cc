#include "workloads/catalog/expected.h"

#include <cmath>
#include <limits>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace boardbench::catalog {
namespace {

struct ValueRange {
  double low = 0;
  double high = 0;
};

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

// A number, { value, tolerance } or { min, max }. Absent if malformed.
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

std::string Digits(double number) { return absl::StrFormat("%.12g", number); }

std::string RangeText(const ValueRange& range) {
  if (std::isinf(range.low)) return "at most " + Digits(range.high);
  if (std::isinf(range.high)) return "at least " + Digits(range.low);
  if (range.low == range.high) return "exactly " + Digits(range.low);
  return absl::StrCat(Digits(range.low), " to ", Digits(range.high));
}

absl::Status CheckExpectation(const std::string& /*key*/,
                              const ParamValue& item) {
  if (ExpectedRange(item, NumberValue(0))) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "expect a number, { value = 0.9, tolerance = \"1%\" } or { min = 0.8, "
      "max = 1 }");
}

}  // namespace

ParamSpec ExpectParam() {
  return {.name = "expect",
          .help = "What metrics must come to",
          .text = "a number, { value, tolerance } or { min, max }",
          .shape = ParamSpec::Shape::kTable,
          .quiet = true,
          .check_item = CheckExpectation};
}

bool IsTolerance(const ParamValue& value) {
  return Around(NumberValue(1), value).has_value();
}

absl::Status CheckExpected(const Params& params, const ParamValue& tolerance,
                           const std::map<std::string, double>& metrics) {
  for (const auto& [name, entry] : params.Table("expect")) {
    const auto found = metrics.find(name);
    if (found == metrics.end()) {
      return absl::NotFoundError(absl::StrCat(
          "`expect` names ", name, ", but the program gave no such metric"));
    }
    const std::optional<ValueRange> range = ExpectedRange(entry, tolerance);
    if (!range) return absl::NotFoundError("`expect` has no range for " + name);
    const double value = found->second;
    if (value >= range->low && value <= range->high) continue;
    return absl::OutOfRangeError(absl::StrCat(
        name, " is ", Digits(value), ", where ", RangeText(*range),
        " is expected",
        range->low == range->high ? " (`tolerance` would allow a difference)"
                                  : ""));
  }
  return absl::OkStatus();
}

}  // namespace boardbench::catalog
