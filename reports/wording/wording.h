// The words and number formats that all formats share.
#ifndef BOARDBENCH_REPORTS_WORDING_WORDING_H_
#define BOARDBENCH_REPORTS_WORDING_WORDING_H_

#include <cstdint>
#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::wording {

// As in results.json: "ok", "wrong", ...
std::string StatusName(v1::CaseStatus status);
// The same for people. Of a "queued" job it is known only that nothing came.
std::string StatusText(v1::CaseStatus status);
// "precision", "budget" or "max_rounds"; empty if there is none.
std::string StopReasonName(v1::StopReason reason);
// "faster", "slower", "tie" or "inconclusive".
std::string VerdictName(model::Verdict verdict);

// Three significant digits, with no exponent in the range of everyday figures.
std::string ShortNumber(double value);
// "4.1%", "25%".
std::string PercentText(double fraction);

// "1.19 ms – 1.25 ms", or "no interval".
std::string TimeIntervalText(const stats::Estimate& time);
// "±2.1%"; empty without an interval.
std::string HalfWidthText(const stats::Estimate& estimate);

// "1.95× faster", "1.20× slower", "tie", or "1.20× the time" when there is no
// interval to go by.
std::string RatioText(const model::Comparison& comparison);
// The interval of the factor in RatioText(): "1.90 – 2.01", or "no interval".
std::string RatioIntervalText(const model::Comparison& comparison);

// What to say of the result with the lowest median: "fastest" only if it won.
std::string FirstPlaceText(model::Outcome outcome);
// The words of `label` that `other` lacks, such as "threads=1"; failing that,
// the whole label.
std::string DifferenceText(const std::string& label, const std::string& other);

// "12.3 ms", or for a language model "9.10 tokens/s".
std::string PaceText(const model::Measurement& measured);

// "73.1 GFLOP/s"; empty if there is no rate.
std::string RatesText(const model::Measurement& measured);
// The metrics that are not rates, as "r2=0.994371" or "lag=3 ms (lower is
// better)". Past `most`, a last item counts the rest.
std::vector<std::string> MetricTexts(const model::Measurement& measured,
                                     size_t most);

// "2026-03-01 14:05 UTC".
std::string DateText(int64_t unix_s);

// "12 cases on 3 devices", "12 cases on nano-1".
std::string ScopeText(const model::Report& report);
// "11 ok, 1 wrong".
std::string StatusCountsText(const model::Report& report);

// "a, b, c and 2 more".
std::string ListText(const std::vector<std::string>& items, size_t most);

// Empty for a result that is ok. It may have several lines.
std::string ReasonText(const model::Reason& reason);

// "unverified, fallback"; empty if there is nothing to beware of.
std::string CautionText(const model::Measurement& measured);
// For a result that is ok and not ranked: why, in a few words.
std::string WhyUnrankedText(const model::Measurement& measured);

// "2 min 5 s", and at least a second.
std::string SpanText(int64_t from_unix_s, int64_t to_unix_s);
// "took 2 min 5 s", or "not finished".
std::string DurationText(const model::ReportedRun& run);

// "1.97 – 2.03"; empty without an interval.
std::string FactorIntervalText(const stats::Estimate& factor);

// The command that repeats a run, quoted for a POSIX shell. Empty if
// the run did not record one.
std::string CommandText(const v1::RunPlan& plan);

// "98.91%": finer than PercentText(), since models differ by little.
std::string ShareText(double share);

// "mAP 37.2% (52.1% at 0.5)", or "accuracy 91.25%". Empty if there are none.
std::string ScoresText(const std::vector<model::ModelScore>& scores);

// The same under the heading "Accuracy".
std::string AccuracyText(const std::vector<model::ModelScore>& scores);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_WORDING_H_
