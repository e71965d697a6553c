#include "reports/wording/wording.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "common/base/text.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::wording {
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
  if (metric == "decode_tokens_per_s") return "tokens/s";
  return metric;
}

bool IsPlain(char c) {
  return absl::ascii_isalnum(c) ||
         std::string_view("-_./,:=@%+").find(c) != std::string_view::npos;
}

void AppendWord(std::string* out, const std::string& word) {
  if (!word.empty() && std::all_of(word.begin(), word.end(), IsPlain)) {
    *out += word;
  } else {
    absl::StrAppend(out, "'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}),
                    "'");
  }
}

}  // namespace

std::string StatusName(v1::CaseStatus status) {
  return EnumWord(v1::CaseStatus_Name(status), "CASE_");
}

std::string StatusText(v1::CaseStatus status) {
  return status == v1::CASE_QUEUED ? "not collected" : StatusName(status);
}

std::string StopReasonName(v1::StopReason reason) {
  if (reason == v1::STOP_REASON_UNSPECIFIED) return "";
  return EnumWord(v1::StopReason_Name(reason), "STOP_");
}

std::string VerdictName(model::Verdict verdict) {
  switch (verdict) {
    case model::Verdict::kFaster:
      return "faster";
    case model::Verdict::kSlower:
      return "slower";
    case model::Verdict::kTie:
      return "tie";
    case model::Verdict::kInconclusive:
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

std::string PercentText(double fraction) {
  const double percent = fraction * 100;
  const int decimals = percent < 0.095 ? 2 : percent < 9.95 ? 1 : 0;
  return absl::StrFormat("%.*f%%", decimals, percent);
}

std::string TimeIntervalText(const stats::Estimate& time) {
  if (!time.interval) return "no interval";
  return absl::StrCat(FormatTime(Seconds(time.interval->low)), " – ",
                      FormatTime(Seconds(time.interval->high)));
}

std::string HalfWidthText(const stats::Estimate& estimate) {
  const auto half_width = stats::RelativeHalfWidth(estimate);
  return half_width ? absl::StrCat("±", PercentText(*half_width)) : "";
}

std::string RatioText(const model::Comparison& comparison) {
  const double ratio = comparison.ratio.value;
  switch (comparison.verdict) {
    case model::Verdict::kFaster:
      return absl::StrCat(Factor(1 / ratio), "× faster");
    case model::Verdict::kSlower:
      return absl::StrCat(Factor(ratio), "× slower");
    case model::Verdict::kTie:
      return "tie";
    case model::Verdict::kInconclusive:
      break;
  }
  return absl::StrCat(Factor(ratio), "× the time");
}

std::string RatioIntervalText(const model::Comparison& comparison) {
  if (!comparison.ratio.interval) return "no interval";
  stats::Interval shown = *comparison.ratio.interval;
  if (comparison.verdict == model::Verdict::kFaster) {
    shown = {1 / shown.high, 1 / shown.low};
  }
  return absl::StrCat(Factor(shown.low), " – ", Factor(shown.high));
}

std::string FirstPlaceText(model::Outcome outcome) {
  if (outcome == model::Outcome::kWon) return "fastest";
  if (outcome == model::Outcome::kTied) return "tied for fastest";
  return outcome == model::Outcome::kInconclusive ? "lowest median" : "";
}

std::string DifferenceText(const std::string& label, const std::string& other) {
  const std::set<std::string> shared = absl::StrSplit(other, ' ');
  std::vector<std::string> words = absl::StrSplit(label, ' ');
  std::erase_if(words, [&](const auto& word) { return shared.contains(word); });
  return words.empty() ? label : absl::StrJoin(words, " ");
}

std::string PaceText(const model::Measurement& measured) {
  return measured.language
             ? ShortNumber(measured.language->decode_per_s.value) + " tokens/s"
             : FormatTime(Seconds(measured.time.value));
}

std::string RatesText(const model::Measurement& measured) {
  std::vector<std::string> rates;
  for (const model::Metric& metric : measured.metrics) {
    if (!metric.is_rate) continue;
    rates.push_back(
        absl::StrCat(ShortNumber(metric.value), " ", RateUnit(metric.name)));
  }
  return absl::StrJoin(rates, ", ");
}

std::vector<std::string> MetricTexts(const model::Measurement& measured,
                                     size_t most) {
  std::vector<std::string> texts;
  size_t count = 0;
  for (const model::Metric& metric : measured.metrics) {
    if (measured.no_classes && metric.name == "top1") continue;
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

std::string ScopeText(const model::Report& report) {
  return absl::StrCat(Count(measure::CountCases(report), "case"), " on ",
                      report.devices.size() == 1
                          ? report.devices[0].name
                          : Count(report.devices.size(), "device"));
}

std::string StatusCountsText(const model::Report& report) {
  std::map<v1::CaseStatus, size_t> counts;
  for (const model::Result& result : report.results) {
    if (result.not_run ||
        (!model::IsBroken(result.status) && report.CaseOf(result).implied()))
      continue;
    ++counts[result.status];
  }
  if (counts.empty()) return "no results";
  return absl::StrJoin(counts, ", ", [](std::string* out, const auto& count) {
    absl::StrAppend(out, count.second, " ", StatusText(count.first));
  });
}

std::string ListText(const std::vector<std::string>& items, size_t most) {
  if (items.size() <= most) return absl::StrJoin(items, ", ");
  return absl::StrCat(absl::StrJoin(items.begin(), items.begin() + most, ", "),
                      " and ", items.size() - most, " more");
}

std::string ReasonText(const model::Reason& reason) {
  switch (reason.kind) {
    case model::Reason::Kind::kNotGiven:
      return "no reason was given";
    case model::Reason::Kind::kNoStatus:
      return "the agent gave this case no status";
    case model::Reason::Kind::kNoTime:
      return "no round has a time above zero";
    case model::Reason::Kind::kRunUnfinished:
      return "the run did not finish";
    case model::Reason::Kind::kNotStarted:
      return "nothing has come from the device, where the job may be queued, "
             "under way or done; if no boardbench is following the run, "
             "`boardbench resume` collects it";
    case model::Reason::Kind::kUnderWay:
      return "the run has not ended; if no boardbench is following it, "
             "`boardbench resume` collects the rest";
    case model::Reason::Kind::kNotInItsRun:
      return "its run did not have this case";
    case model::Reason::Kind::kForOtherDevices:
      return "the case is for other devices";
    case model::Reason::Kind::kNone:
    case model::Reason::Kind::kGiven:
      break;
  }
  return reason.given;
}

std::string WhyUnrankedText(const model::Measurement& measured) {
  const model::Load& load = measured.load;
  if (measured.language && measured.language->dispute)
    return measured.language->dispute->outvoted ? "computes wrongly"
                                                : "answers differ";
  if (measured.known_caveats.made_up_input) return "made-up input";
  if (load.drops_frames())
    return absl::StrCat("drops ",
                        PercentText(load.arrivals->worst_dropped.value),
                        " of frames");
  return load.max_streams ? "serves " + Count(*load.max_streams, "stream")
                          : "other inputs";
}

std::string CautionText(const model::Measurement& measured) {
  std::vector<std::string> words;
  if (!measured.verified && !(measured.language && measured.language->dispute))
    words.emplace_back("unverified");
  for (const auto& [kind, text] : measured.caveats) {
    words.push_back(absl::StrReplaceAll(kind, {{"_", " "}}));
  }
  return absl::StrJoin(words, ", ");
}

std::string SpanText(int64_t from_unix_s, int64_t to_unix_s) {
  // An imported run's dates may be anything.
  return FormatWait(
      std::max(Seconds(1), Seconds(to_unix_s) - Seconds(from_unix_s)));
}

std::string DurationText(const model::ReportedRun& run) {
  if (!run.finished_unix_s) return "not finished";
  return "took " + SpanText(run.plan.started_unix_s(), *run.finished_unix_s);
}

std::string FactorIntervalText(const stats::Estimate& factor) {
  return factor.interval ? RatioIntervalText({.ratio = factor}) : "";
}

std::string CommandText(const v1::RunPlan& plan) {
  return absl::StrJoin(plan.command(), " ", AppendWord);
}

std::string ShareText(double share) {
  return absl::StrFormat("%.4g%%", 100 * share);
}

std::string ScoresText(const std::vector<model::ModelScore>& scores) {
  if (scores.empty()) return "";
  const model::ModelScore& first = scores.front();
  std::string text = absl::StrCat(first.title, " ", ShareText(first.value));
  for (size_t i = 1; i < scores.size(); ++i) {
    absl::StrAppend(&text, " (", ShareText(scores[i].value), " ",
                    absl::StripPrefix(scores[i].title, first.title + " "), ")");
  }
  return text;
}

std::string AccuracyText(const std::vector<model::ModelScore>& scores) {
  return std::string(absl::StripPrefix(ScoresText(scores), "accuracy "));
}

}  // namespace boardbench::wording
