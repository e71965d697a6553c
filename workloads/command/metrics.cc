#include "workloads/command/metrics.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

// ^ and $ match at each line.
std::string ByLine(const ParamValue& pattern) {
  return "(?m)" + pattern.string_value();
}

// The first group of the last match, or all of a match without groups.
std::optional<std::string> LastMatch(const RE2& pattern, std::string_view raw) {
  // A progress bar ends its lines with a carriage return alone.
  const std::string text =
      absl::StrReplaceAll(AbslView(raw), {{"\r\n", "\n"}, {"\r", "\n"}});
  const int parts = pattern.NumberOfCapturingGroups() > 0 ? 2 : 1;
  re2::StringPiece match[2];
  std::optional<re2::StringPiece> last;
  for (size_t from = 0;
       from < text.size() &&
       pattern.Match(text, from, text.size(), RE2::UNANCHORED, match, parts);) {
    if (!match[parts - 1].empty()) last = match[parts - 1];
    from = std::max<size_t>(from + 1,
                            match[0].data() + match[0].size() - text.data());
  }
  if (!last) return std::nullopt;
  return std::string(last->data(), last->size());
}

absl::StatusOr<double> TakeMetric(const std::string& name,
                                  const ParamValue& pattern,
                                  std::string_view out, std::string_view err) {
  const RE2 compiled(ByLine(pattern), RE2::Quiet);
  std::optional<std::string> text = LastMatch(compiled, out);
  if (!text) text = LastMatch(compiled, err);
  const std::string subject =
      absl::StrCat("the pattern of metric ", name, ", '",
                   pattern.string_value(), "', matched ");
  if (!text) {
    return absl::NotFoundError(subject + "nothing in the output");
  }
  double value = 0;
  // [0-9.]+ takes a sentence's full stop too.
  if (absl::SimpleAtod(absl::StripSuffix(*text, "."), &value)) return value;
  constexpr size_t kQuotedBytes = 80;
  return absl::InvalidArgumentError(absl::StrCat(
      subject, "\"", text->substr(0, kQuotedBytes),
      "\", which is not a number; put parentheses around the number alone"));
}

std::string Digits(double number) { return absl::StrFormat("%.12g", number); }

std::string RangeText(const ValueRange& range) {
  if (std::isinf(range.low)) return "at most " + Digits(range.high);
  if (std::isinf(range.high)) return "at least " + Digits(range.low);
  if (range.low == range.high) return "exactly " + Digits(range.low);
  return absl::StrCat(Digits(range.low), " to ", Digits(range.high));
}

}  // namespace

absl::Status CheckPatterns(const Params& params) {
  for (const auto& [name, pattern] : params.Table("metrics")) {
    const RE2 compiled(pattern.string_value(), RE2::Quiet);
    if (!compiled.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("metric ", name, " is not a valid regular expression (",
                       compiled.error(),
                       "); the syntax is RE2's, which has no look-around or "
                       "back-reference"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<MetricValues> TakeMetrics(const Params& params,
                                         std::string_view out,
                                         std::string_view err) {
  MetricValues values;
  for (const auto& [name, pattern] : params.Table("metrics")) {
    ASSIGN_OR_RETURN(values[name], TakeMetric(name, pattern, out, err));
  }
  return values;
}

absl::Status CheckExpected(const Params& params, const MetricValues& metrics) {
  const ParamValue tolerance =
      params.Has("tolerance") ? params.Find("tolerance") : NumberValue(0);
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

double SecondsIn(const std::string& unit) {
  return unit == "s"    ? 1
         : unit == "ms" ? 1e-3
         : unit == "us" ? 1e-6
         : unit == "ns" ? 1e-9
                        : 0;
}

}  // namespace boardbench
