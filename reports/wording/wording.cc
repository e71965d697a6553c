#include "reports/wording/wording.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

std::string EnumWord(const std::string& name, absl::string_view prefix) {
  return absl::AsciiStrToLower(absl::StripPrefix(name, prefix));
}

// A real difference must not be rounded to 1.00.
std::string Factor(double factor) {
  return std::abs(factor - 1) < 0.005 ? absl::StrFormat("%.3f", factor)
                                      : ShortNumber(factor);
}

std::string MetricNumber(double value) {
  return absl::StrFormat("%.*g", std::abs(value) < 1 ? 6 : 7, value);
}

std::string RateUnit(const std::string& metric) {
  if (metric == "gflops") return "GFLOP/s";
  if (metric == "gb_per_s") return "GB/s";
  if (metric == "inferences_per_s") return "inferences/s";
  return metric;
}

}  // namespace

std::string StatusName(v1::CaseStatus status) {
  return EnumWord(v1::CaseStatus_Name(status), "CASE_");
}

std::string StopReasonName(v1::StopReason reason) {
  if (reason == v1::STOP_REASON_UNSPECIFIED) return "";
  return EnumWord(v1::StopReason_Name(reason), "STOP_");
}

std::string VerdictName(Verdict verdict) {
  switch (verdict) {
    case Verdict::kFaster:
      return "faster";
    case Verdict::kSlower:
      return "slower";
    case Verdict::kTie:
      return "tie";
    case Verdict::kInconclusive:
      break;
  }
  return "inconclusive";
}

std::string ShortNumber(double value) {
  const double size = std::abs(value);
  if (size < 0.1 || size >= 1e7) return absl::StrFormat("%.3g", value);
  const int decimals = size < 9.995 ? 2 : size < 99.95 ? 1 : 0;
  return absl::StrFormat("%.*f", decimals, value);
}

std::string GroupedNumber(double value) {
  if (value != std::floor(value) || value < 0 || value >= 1e15) {
    return absl::StrFormat("%g", value);
  }
  std::string digits = absl::StrFormat("%.0f", value);
  for (size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string PercentText(double fraction) {
  const double percent = fraction * 100;
  const int decimals = percent < 0.095 ? 2 : percent < 9.95 ? 1 : 0;
  return absl::StrFormat("%.*f%%", decimals, percent);
}

std::string TimeIntervalText(const Estimate& time) {
  if (!time.interval) return "no interval";
  return absl::StrCat(FormatTime(Seconds(time.interval->low)), " – ",
                      FormatTime(Seconds(time.interval->high)));
}

std::string HalfWidthText(const Estimate& estimate) {
  const auto half_width = RelativeHalfWidth(estimate);
  return half_width ? absl::StrCat("±", PercentText(*half_width)) : "";
}

std::string RatioText(const Comparison& comparison) {
  const double ratio = comparison.ratio.value;
  switch (comparison.verdict) {
    case Verdict::kFaster:
      return absl::StrCat(Factor(1 / ratio), "× faster");
    case Verdict::kSlower:
      return absl::StrCat(Factor(ratio), "× slower");
    case Verdict::kTie:
      return "tie";
    case Verdict::kInconclusive:
      break;
  }
  return absl::StrCat(Factor(ratio), "× the time");
}

std::string RatioIntervalText(const Comparison& comparison) {
  if (!comparison.ratio.interval) return "no interval";
  Interval shown = *comparison.ratio.interval;
  if (comparison.verdict == Verdict::kFaster) {
    shown = {1 / shown.high, 1 / shown.low};
  }
  return absl::StrCat(Factor(shown.low), " – ", Factor(shown.high));
}

std::string FirstPlaceText(Outcome outcome) {
  if (outcome == Outcome::kWon) return "fastest";
  if (outcome == Outcome::kTied) return "tied for fastest";
  return outcome == Outcome::kInconclusive ? "lowest median" : "";
}

std::string DifferenceText(const std::string& label, const std::string& other) {
  const std::set<std::string> shared = absl::StrSplit(other, ' ');
  std::vector<std::string> words = absl::StrSplit(label, ' ');
  std::erase_if(words, [&](const auto& word) { return shared.contains(word); });
  return words.empty() ? label : absl::StrJoin(words, " ");
}

std::string RatesText(const Measurement& measured) {
  std::vector<std::string> rates;
  for (const Metric& metric : measured.metrics) {
    if (!metric.is_rate) continue;
    rates.push_back(
        absl::StrCat(ShortNumber(metric.value), " ", RateUnit(metric.name)));
  }
  return absl::StrJoin(rates, ", ");
}

std::vector<std::string> MetricTexts(const Measurement& measured, size_t most) {
  std::vector<std::string> texts;
  size_t count = 0;
  for (const Metric& metric : measured.metrics) {
    if (metric.is_rate || ++count > most) continue;
    texts.push_back(absl::StrCat(metric.name, "=", MetricNumber(metric.value)));
    if (!metric.unit.empty()) absl::StrAppend(&texts.back(), " ", metric.unit);
    if (!metric.better.empty())
      absl::StrAppend(&texts.back(), " (", metric.better, " is better)");
  }
  if (count > most) {
    texts.push_back(
        absl::StrCat("and ", count - most, " more in results.json"));
  }
  return texts;
}

std::string DateText(int64_t unix_s) {
  return absl::FormatTime("%Y-%m-%d %H:%M UTC", absl::FromUnixSeconds(unix_s),
                          absl::UTCTimeZone());
}

std::string ScopeText(const Report& report) {
  return absl::StrCat(Count(report.cases.size(), "case"), " on ",
                      report.devices.size() == 1
                          ? report.devices[0].name
                          : Count(report.devices.size(), "device"));
}

std::string StatusCountsText(const Report& report) {
  std::map<v1::CaseStatus, size_t> counts;
  for (const Result& result : report.results) {
    if (!result.not_run) ++counts[result.status];
  }
  if (counts.empty()) return "no results";
  return absl::StrJoin(counts, ", ", [](std::string* out, const auto& count) {
    absl::StrAppend(out, count.second, " ", StatusName(count.first));
  });
}

std::string ListText(const std::vector<std::string>& items, size_t most) {
  if (items.size() <= most) return absl::StrJoin(items, ", ");
  return absl::StrCat(absl::StrJoin(items.begin(), items.begin() + most, ", "),
                      " and ", items.size() - most, " more");
}

}  // namespace boardbench
