#include "reports/wording/sentences.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/explain/crossover.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/board_text.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrAppend;
using absl::StrCat;

// A name in results.json, and words for people.
using Words = std::pair<const char*, const char*>;

constexpr std::array<Words, 10> kCauses = {{
    {"inputs", "making the inputs"},
    {"start_up", "start-up"},
    {"launches", "launches"},
    {"transfers", "transfers"},
    {"memory", "memory"},
    {"compute", "compute"},
    {"kernels", "the work itself"},
    {"unknown", "either launches or the work itself"},
    {"threads", "threading"},
    {"host", "the host's own code"},
}};
static_assert(kCauses.size() == static_cast<size_t>(model::Cause::kHost) + 1);

constexpr std::array<Words, 10> kDoubts = {{
    {"few_rounds", "there are too few rounds for an interval"},
    {"noisy", "the rounds differ widely"},
    {"no_majority", "no one cause takes half the time"},
    {"calls_exceed_time",
     "timed one by one, the calls took much longer than a whole operation"},
    {"missing_probe", "this variant has no "},
    {"far_from_limits",
     "it is far from the limits of both memory and compute, so neither "
     "explains its time"},
    {"cached",
     "it beat the probe, probably with data from a cache whose bandwidth no "
     "probe measured"},
    {"may_be_cached",
     "its data is much smaller than the probe's and may fit in a cache, where "
     "the limit is higher"},
    {"above_limit", "it beat the probe, which thus fell short of the limit"},
    {"other_precision", "the probe measures fp32, and this is fp16"},
}};
static_assert(kDoubts.size() ==
              static_cast<size_t>(model::Doubt::kOtherPrecision) + 1);

std::string Subject(const model::Report& report, size_t result) {
  return StrCat(report.results[result].device, ", ",
                report.CaseAt(result).label());
}

// What tells `other` from `result`: its device, or its own part of the label.
std::string NameOf(const model::Report& report, size_t other, size_t result) {
  return report.DeviceOf(other) != report.DeviceOf(result)
             ? report.results[other].device
             : DifferenceText(report.CaseAt(other).label(),
                              report.CaseAt(result).label());
}

// "1.70× slower than cpu".
std::string Against(const model::Comparison& comparison,
                    const std::string& name) {
  if (comparison.verdict == model::Verdict::kTie) return "tied with " + name;
  return StrCat(RatioText(comparison),
                comparison.ratio.interval ? " than " : " of ", name);
}

std::string RateText(model::Cause of, double per_s) {
  return StrCat(ShortNumber(per_s / 1e9),
                of == model::Cause::kCompute ? " GFLOP/s" : " GB/s");
}

std::string Each(const model::Part& part, const char* one, const char* many) {
  if (part.count == 1) return StrCat("1 ", one, " of ", FormatTime(part.time));
  return StrCat(measure::GroupedNumber(part.count), " ", many, " at ",
                FormatTime(part.time / part.count), " each");
}

std::string LongestStartUpPhase(const model::Measurement& measured) {
  model::Phase longest;
  for (model::Phase phase : measured.phases) {
    if (phase.name == "first") phase.time -= Seconds(measured.time.value);
    if (!measure::IsTransferPhase(phase.name) && phase.time > longest.time) {
      longest = phase;
    }
  }
  return StrCat(FormatTime(longest.time), " of it in the ", longest.name,
                " phase");
}

// What follows "goes to".
std::string PartText(const model::Report& report, const model::Bound& bound,
                     const model::Part& part) {
  if (part.cause == model::Cause::kLaunches && part.count > 0) {
    return Each(part, "launch", "launches");
  }
  if (part.cause == model::Cause::kTransfers && part.count > 0) {
    return Each(part, "copy", "copies");
  }
  const std::string time = FormatTime(part.time);
  if (part.cause == model::Cause::kTransfers && part.bytes > 0) {
    return StrCat("transfers (", time, " for ", FormatBytes(part.bytes), ")");
  }
  if (part.cause == model::Cause::kStartUp) {
    return StrCat("start-up (", time, ", ",
                  LongestStartUpPhase(report.MeasurementAt(bound.result)), ")");
  }
  if (part.cause == model::Cause::kThreads) {
    return StrCat("sharing the work among ",
                  compare::ThreadsOf(report, bound.result), " threads (", time,
                  " beyond an even split of one thread's time)");
  }
  const bool work = part.cause == model::Cause::kMemory ||
                    part.cause == model::Cause::kCompute;
  return StrCat(CauseText(work ? model::Cause::kKernels : part.cause), " (",
                time, ")");
}

// "91% of that goes to ..., and 6% to ...".
std::string PartsText(const model::Report& report, const model::Bound& bound) {
  const double least_share =
      bound.timing == model::Timing::kSteady ? 0.1 : 0.01;
  std::vector<std::string> clauses;
  for (const model::Part& part : bound.parts) {
    const double share = part.time / bound.total;
    if (!clauses.empty() && share < least_share) break;
    clauses.push_back(StrCat(PercentText(share),
                             clauses.empty() ? " goes to " : " to ",
                             PartText(report, bound, part)));
  }
  if (clauses.size() > 1) clauses.back().insert(0, "and ");
  return StrCat(" Of that, ", absl::StrJoin(clauses, ", "), ".");
}

std::string LimitText(const model::Report& report, const model::Bound& bound) {
  const model::Limit& limit = *bound.limit;
  if (limit.of == model::Cause::kLaunches) {
    return StrCat(" An empty launch takes ",
                  FormatTime(Seconds(1 / limit.limit_per_s)), ".");
  }
  const std::string probe = report.CaseAt(limit.probe).workload();
  if (limit.of == model::Cause::kTransfers) {
    return StrCat(" The copies run at ", PercentText(limit.fraction()),
                  " of the speed of the ", probe, " probe.");
  }
  return StrCat(bound.parts.size() > 1 ? " The work" : " It",
                bound.cause() == limit.of
                    ? StrCat(" is bound by ", CauseText(limit.of), ", at ")
                    : " reaches ",
                RateText(limit.of, limit.reached_per_s), ": ",
                PercentText(limit.fraction()), " of the ",
                RateText(limit.of, limit.limit_per_s), " that the ", probe,
                " probe measured.");
}

std::string DoubtsText(const model::Bound& bound) {
  std::vector<std::string> doubts;
  for (const model::Doubt doubt : bound.doubts) {
    doubts.emplace_back(kDoubts[static_cast<size_t>(doubt)].second);
    if (doubt == model::Doubt::kMissingProbe) {
      doubts.back() += absl::StrJoin(bound.missing_probes, " or ") + " probe";
    }
  }
  return doubts.empty()
             ? ""
             : StrCat(" Caution: ", absl::StrJoin(doubts, "; "), ".");
}

FindingText Describe(const model::Report& report, const model::Bound& bound) {
  const bool once = bound.timing == model::Timing::kOneOff;
  std::string body = StrCat(once ? "Run once from cold, it" : "One operation",
                            " takes ", FormatTime(bound.total));
  if (bound.rival) {
    StrAppend(&body, ", ",
              Against(*bound.rival,
                      NameOf(report, bound.rival->baseline, bound.result)));
  }
  body += ".";
  if (bound.parts.size() > 1 ||
      measure::IsAccelerated(report.MeasurementAt(bound.result))) {
    body += PartsText(report, bound);
  }
  if (once) {
    StrAppend(
        &body, " Once warm, the operation takes ",
        FormatTime(Seconds(report.MeasurementAt(bound.result).time.value)),
        ".");
  }
  if (bound.limit) body += LimitText(report, bound);
  if (bound.pinned_gain) {
    StrAppend(&body, " From pinned memory the probe copies ",
              ShortNumber(*bound.pinned_gain), "× faster.");
  }
  if (bound.cure) {
    const size_t cure = bound.cure->baseline;
    StrAppend(&body, " With ", NameOf(report, cure, bound.result), " it takes ",
              FormatTime(Seconds(
                  compare::TimeOf(report.results[cure], bound.timing).value)),
              ".");
  }
  return {Subject(report, bound.result), body + DoubtsText(bound)};
}

// Words for the races of one crossover.
struct RaceWords {
  std::string param;
  std::string challenger;
  std::string baseline;

  std::string At(double size) const {
    return StrCat(param, " = ", measure::GroupedNumber(size));
  }
  std::string Over(double from, double to) const {
    return from == to
               ? "at " + At(from)
               : StrCat("from ", At(from), " to ", measure::GroupedNumber(to));
  }
  const std::string& Winner(const model::Lead& lead) const {
    return lead.verdict == model::Verdict::kFaster ? challenger : baseline;
  }

  // At the largest size that has a winner, or failing that at the largest.
  std::string Margin(const model::Race& race) const {
    const double largest = race.points.back().size;
    const double size = race.leads.empty() ? largest : race.leads.back().to;
    const model::Comparison& comparison =
        std::find_if(
            race.points.begin(), race.points.end(),
            [&](const model::RacePoint& point) { return point.size == size; })
            ->comparison;
    return StrCat("At ", At(size), ", ", challenger,
                  comparison.ratio.interval ? " is " : " takes ",
                  Against(comparison, baseline),
                  size < largest
                      ? "; at larger sizes the run cannot tell them apart"
                      : "");
  }

  std::string Course(const model::Race& race) const {
    const std::vector<model::Lead>& leads = race.leads;
    const double from = race.points.front().size;
    const double to = race.points.back().size;
    if (leads.empty()) {
      return StrCat("the run cannot tell ", challenger, " from ", baseline, " ",
                    Over(from, to));
    }
    if (leads.size() == 2) {
      return StrCat(Winner(leads[1]), " overtakes ", Winner(leads[0]),
                    " between ", At(leads[0].to), " and ",
                    measure::GroupedNumber(leads[1].from));
    }
    std::vector<std::string> clauses;
    clauses.reserve(leads.size());
    for (const model::Lead& lead : leads) {
      clauses.push_back(
          StrCat(Winner(lead), " leads ", Over(lead.from, lead.to)));
    }
    if (leads.size() > 2) {
      return "there is no single crossover: " +
             absl::StrJoin(clauses, ", then ");
    }
    const auto undecided =
        std::count_if(race.points.begin(), race.points.end(),
                      [&](const model::RacePoint& point) {
                        return point.comparison.verdict != leads[0].verdict;
                      });
    return StrCat(undecided == 0 ? "there is no crossover "
                                 : "the run shows no crossover ",
                  Over(from, to), ": ",
                  undecided == 0 ? Winner(leads[0]) + " leads throughout"
                                 : StrCat(clauses[0], ", with no winner at ",
                                          Count(undecided, "size")));
  }
};

// Whether the curve takes its results from more than one series.
bool MixesVariants(const model::Report& report, const model::SizeSweep& sweep,
                   const explain::Curve& curve) {
  return std::none_of(
      sweep.series.begin(), sweep.series.end(), [&](const auto& series) {
        return std::all_of(curve.begin(), curve.end(), [&](const auto& point) {
          const auto own = series.find(point.first);
          return own != series.end() &&
                 own->second == report.results[point.second].case_index;
        });
      });
}

FindingText Describe(const model::Report& report,
                     const model::Crossover& crossover) {
  const model::SizeSweep& sweep = report.sweeps[crossover.sweep];
  explain::Curve ours;
  explain::Curve theirs;
  for (const model::RacePoint& point : crossover.steady.points) {
    ours[point.size] = point.result;
    theirs[point.size] = point.comparison.baseline;
  }
  const model::RacePoint& last = crossover.steady.points.back();
  const std::string& device = report.results[last.result].device;
  const std::string our_label = SharedLabel(report, ours);
  const std::string their_label = SharedLabel(report, theirs);
  RaceWords words{sweep.param, DifferenceText(our_label, their_label),
                  DifferenceText(their_label, our_label)};
  std::string subject =
      StrCat(report.CaseAt(last.result).name(), " by ", sweep.param);
  std::string note;
  if (explain::IsAcrossDevices(report, crossover)) {
    words.challenger = device;
    words.baseline = report.results[last.comparison.baseline].device;
    if (sweep.series.size() > 1)
      note = " Each device has its best variant at each size.";
  } else {
    subject = StrCat(device, ", ", subject);
    if (MixesVariants(report, sweep, theirs))
      words.baseline.insert(0, "the best ");
  }
  const std::string course = words.Course(crossover.steady);
  std::string body =
      StrCat("Once warm, ", course, ". ", words.Margin(crossover.steady), ".");
  if (crossover.with_transfers) {
    const std::string loaded = words.Course(*crossover.with_transfers);
    StrAppend(&body, " Counting upload and download, ",
              loaded == course ? "the outcome is the same" : loaded, ".");
  }
  return {subject, body + note};
}

std::string RepaymentText(const model::Repayment& repayment) {
  if (repayment.runs && repayment.fewest && repayment.most) {
    return StrCat("saves ", FormatTime(repayment.saving),
                  " on each operation, and breaks even after ",
                  measure::GroupedNumber(*repayment.runs), " of them (",
                  measure::GroupedNumber(*repayment.fewest), " to ",
                  measure::GroupedNumber(*repayment.most), ")");
  }
  if (repayment.verdict == model::Verdict::kSlower) {
    return StrCat("loses ", FormatTime(-repayment.saving),
                  " more on each operation, and never breaks even");
  }
  return StrCat(
      "shows no sure gain, and may never break even",
      repayment.fewest
          ? StrCat(" (at best after ",
                   measure::GroupedNumber(*repayment.fewest), " operations)")
          : "");
}

FindingText Describe(const model::Report& report,
                     const model::BreakEven& pair) {
  std::string body =
      StrCat("From cold, its first result comes ", FormatTime(pair.delay),
             " later than with ", NameOf(report, pair.baseline, pair.result),
             ". Then it ", RepaymentText(pair.steady), ".");
  if (pair.with_transfers && pair.steady.verdict != model::Verdict::kSlower) {
    StrAppend(&body, " Uploading and downloading every time, it ",
              RepaymentText(*pair.with_transfers), ".");
  }
  return {Subject(report, pair.result), body};
}

FindingText Describe(const model::Report& report, const model::ModelGap& gap) {
  return {Subject(report, gap.result), ModelGapText(report, gap)};
}

FindingText Describe(const model::Report& report, const model::GpuPair& pair) {
  return {Subject(report, pair.gpu.result), GpuPairText(report, pair)};
}

// The kinds that tell of language models.
template <typename Figures>
FindingText Describe(const model::Report& report, const Figures& figures) {
  return {Subject(report, figures.result), TokenFindingText(report, figures)};
}

}  // namespace

FindingText TextOf(const model::Report& report, const model::Finding& finding) {
  FindingText text =
      std::visit([&](const auto& figures) { return Describe(report, figures); },
                 finding.figures);
  if (finding.alike > 0) {
    StrAppend(&text.body,
              report.MeasurementAt(explain::SubjectOf(finding)).language
                  ? " The like holds for "
                  : " The same holds, with other times, for ",
              Count(finding.alike, "other device"), ".");
  }
  if (std::holds_alternative<model::Bound>(finding.figures) ||
      std::holds_alternative<model::ModelGap>(finding.figures) ||
      std::holds_alternative<model::TokenCeiling>(finding.figures) ||
      std::holds_alternative<model::GpuPair>(finding.figures)) {
    const std::string citation =
        BoardCitation(report, explain::SubjectOf(finding));
    if (!citation.empty()) StrAppend(&text.body, " ", citation);
  }
  return text;
}

std::string CauseName(model::Cause cause) {
  return kCauses[static_cast<size_t>(cause)].first;
}

std::string CauseText(model::Cause cause) {
  return kCauses[static_cast<size_t>(cause)].second;
}

std::string DoubtName(model::Doubt doubt) {
  return kDoubts[static_cast<size_t>(doubt)].first;
}

BoundSummary SummaryOf(const model::Bound& bound) {
  const model::Cause cause = bound.cause();
  if (bound.doubts.contains(model::Doubt::kCached)) return {"cache"};
  if (cause == model::Cause::kUnknown) return {"unclear"};
  if (cause == model::Cause::kKernels) return {bound.limit ? "unclear" : ""};
  return {CauseText(cause),
          cause == model::Cause::kMemory || cause == model::Cause::kCompute
              ? PercentText(bound.limit->fraction()) + " of its limit"
              : PercentText(bound.share()) + " of the time"};
}

std::string SharedLabel(const model::Report& report,
                        const explain::Curve& curve) {
  const v1::Case& first = report.CaseAt(curve.begin()->second);
  std::vector<std::string> shared = absl::StrSplit(first.label(), ' ');
  for (const auto& [size, result] : curve) {
    const std::set<std::string> words =
        absl::StrSplit(report.CaseAt(result).label(), ' ');
    std::erase_if(shared,
                  [&](const auto& word) { return !words.contains(word); });
  }
  return shared.empty() ? first.backend() : absl::StrJoin(shared, " ");
}

}  // namespace boardbench::wording
