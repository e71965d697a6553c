#include "reports/analysis/decision/terms.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "common/stats/paired_change.h"
#include "reports/analysis/compare/luck.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/measure/critical_value.h"

namespace boardbench::decision {
namespace {

using model::Meets;
using model::Term;
using model::TermVerdict;
using model::Unknown;

// Another run, or another board of the kind, may differ by this with no round
// showing it: twice the spread that rankings allow for.
constexpr double kLuckOfARun = 0.03;

stats::Estimate WithLuck(const stats::Estimate& estimate) {
  return compare::Widened(estimate, 1, kLuckOfARun);
}

stats::Estimate Exactly(double value) {
  return {value, stats::Interval{value, value}};
}

TermVerdict Unsure(TermVerdict verdict, Unknown why) {
  verdict.meets = Meets::kUnsure;
  verdict.unknown = why;
  return verdict;
}

TermVerdict OfOtherKind(Term term, double needed) {
  return Unsure({term, needed}, Unknown::kOtherKind);
}

TermVerdict Judged(Term term, double needed,
                   const std::optional<stats::Estimate>& figure) {
  TermVerdict verdict{term, needed, figure};
  if (!figure || !std::isfinite(figure->value)) return {term, needed};
  if (!figure->interval) return Unsure(verdict, Unknown::kNoInterval);
  const auto meets = [&](double end) {
    return model::IsMoreBetter(term) ? end >= needed : end <= needed;
  };
  const bool low = meets(figure->interval->low);
  if (low != meets(figure->interval->high))
    return Unsure(verdict, Unknown::kTooClose);
  verdict.meets = low ? Meets::kYes : Meets::kNo;
  verdict.unknown = Unknown::kNothing;
  return verdict;
}

// Clopper and Pearson's for a share of inputs, and the jackknife for mAP and
// mean IoU, which are none.
stats::Estimate ScoreEstimate(const model::ModelScore& score) {
  const double right = std::round(score.value * score.inputs);
  const double wrong = score.inputs - right;
  if (score.name == "accuracy" && right >= 0 && wrong >= 0 &&
      score.inputs > 0 && score.inputs < 1e9) {
    return {score.value,
            stats::Interval{
                measure::LeastShare(right, wrong, stats::kFalseAlarms),
                1 - measure::LeastShare(wrong, right, stats::kFalseAlarms)}};
  }
  const std::optional<double> reach =
      measure::JackknifeReach(score.left_out, stats::kFalseAlarms);
  if (!reach) return {score.value};
  return {score.value, stats::Interval{std::max(0.0, score.value - *reach),
                                       std::min(1.0, score.value + *reach)}};
}

bool IsBesideCamera(const model::Report& report, const v1::Case& spec) {
  const auto& ids = spec.beside_case_ids();
  return !ids.empty() &&
         std::ranges::any_of(
             report.cases, [&](const model::ReportedCase& other) {
               return std::ranges::count(ids, other.spec.id()) > 0 &&
                      other.spec.params().fields().contains("interval");
             });
}

class Judge {
 public:
  Judge(const model::Report& report, size_t result, const v1::Need& need)
      : need_(need),
        device_(report.devices[report.DeviceOf(result)]),
        measured_(report.MeasurementAt(result)),
        load_(measured_.load),
        batch_(std::max(report.CaseAt(result).task().batch(), 1U)),
        beside_camera_(IsBesideCamera(report, report.CaseAt(result))) {}

  std::vector<TermVerdict> All() const {
    std::vector<TermVerdict> terms;
    if (need_.has_fps() || load_.arrivals) terms.push_back(AsLoaded(Rate()));
    if (need_.has_tokens_per_s()) terms.push_back(Tokens());
    if (need_.has_ttft_s()) terms.push_back(FirstToken());
    if (beside_camera_)
      terms.push_back(AsLoaded(
          Judged(Term::kLoad, model::kMostDropped, load_.load_dropped.copy())));
    if (need_.has_p99_s()) terms.push_back(AsLoaded(Tail()));
    if (need_.has_accuracy()) terms.push_back(Accuracy());
    if (need_.has_watts()) terms.push_back(AsLoaded(Watts()));
    if (need_.has_memory_bytes()) {
      terms.push_back(AsLoaded(
          Judged(Term::kMemory, need_.memory_bytes(), load_.memory_bytes)));
    }
    if (need_.has_price()) {
      terms.push_back(Judged(Term::kPrice, need_.price(),
                             device_.price
                                 ? std::optional(Exactly(*device_.price))
                                 : std::nullopt));
    }
    if (need_.has_streams() || load_.max_streams)
      terms.insert(terms.begin(), Streams());
    return terms;
  }

 private:
  double NeededStreams() const {
    return need_.has_streams() ? need_.streams() : 1;
  }

  // What more streams than are needed miss, fewer may meet.
  TermVerdict AsLoaded(const TermVerdict& verdict) const {
    const bool heavier = (need_.has_streams() || load_.max_streams) &&
                         load_.streams > NeededStreams();
    return heavier && verdict.meets == Meets::kNo
               ? Unsure(verdict, Unknown::kOtherStreams)
               : verdict;
  }

  double NeededRate() const {
    return need_.has_fps()  ? need_.fps()
           : load_.arrivals ? load_.arrivals->rate * batch_
                            : 0;
  }

  // How many operations its cores could work on at once. Absent unless one
  // keeps a core busy, and no more, since further threads may only spin.
  std::optional<double> Lanes() const {
    const double cores_each =
        measured_.cpu ? measured_.cpu->count() * load_.busy_rate.value : 0;
    const double cores = device_.facts ? device_.facts->cpus_usable() : 0;
    const double share = std::min(1.0, cores / load_.streams);
    if (cores == 0 || cores_each < 0.5 * share || cores_each > 1.2)
      return std::nullopt;
    return cores / cores_each;
  }

  // Of one stream. Streams that take turns seem not to be in each other's way,
  // so they are taken to share `lanes`.
  stats::Estimate RateIn(double lanes) const {
    return compare::Scaled(WithLuck(load_.busy_rate),
                           batch_ * std::min(1.0, lanes / load_.streams));
  }

  TermVerdict Streams() const {
    TermVerdict verdict =
        Judged(Term::kStreams, NeededStreams(),
               Exactly(load_.max_streams.value_or(load_.streams)));
    if (verdict.meets != Meets::kNo) return verdict;
    if (measured_.language) return OfOtherKind(Term::kStreams, NeededStreams());
    // As many as its cores have time for.
    constexpr double kMargin = 1.1;
    const double room =
        Lanes() && NeededRate() > 0
            ? *Lanes() * load_.busy_rate.value * batch_ / NeededRate()
            : HUGE_VAL;
    if (!load_.max_streams) {
      if (kMargin * room >= NeededStreams())
        return Unsure(verdict, Unknown::kOtherStreams);
      verdict.figure = Exactly(std::floor(kMargin * room));
      verdict.is_bound = true;
      return verdict;
    }
    // Slower cameras may be more.
    if (load_.arrivals && load_.arrivals->rate * batch_ > 1.05 * NeededRate())
      return Unsure(verdict, Unknown::kOtherRate);
    const bool disturbed =
        measured_.board.marks.contains(v1::Mark::DISTURBED) &&
        room >= NeededStreams();
    return disturbed || load_.search_unfinished
               ? Unsure(verdict, Unknown::kDoubtfulSearch)
               : verdict;
  }

  TermVerdict Rate() const {
    if (measured_.language) return OfOtherKind(Term::kFps, need_.fps());
    if (!load_.arrivals) {
      return Judged(Term::kFps, need_.fps(),
                    compare::Scaled(WithLuck(load_.rate), batch_));
    }
    // An interval of 33.4 ms is taken for 30 frames a second.
    constexpr double kRounding = 0.998;
    const double offered = load_.arrivals->rate * batch_;
    const bool too_few = offered < kRounding * NeededRate();
    if (too_few && !load_.drops_frames()) return RateNeverAskedFor();
    const stats::Estimate served = compare::Scaled(load_.rate, batch_);
    const double kept_up = offered * (1 - model::kMostDropped);
    TermVerdict verdict = Judged(
        Term::kFps, too_few ? NeededRate() : std::min(NeededRate(), kept_up),
        served);
    verdict.needed = NeededRate();
    if (load_.drops_frames()) return verdict;
    // A search ends at the brink, and is good to one stream. Fewer are safe.
    if (load_.max_streams > NeededStreams() + 1 &&
        verdict.unknown == Unknown::kTooClose) {
      verdict.meets = Meets::kYes;
      verdict.unknown = Unknown::kNothing;
      verdict.by_search = true;
    }
    if (verdict.meets == Meets::kYes) verdict.capacity = Capacity(served);
    return verdict;
  }

  // Streams that leave the cores idle may share one accelerator.
  stats::Estimate Capacity(const stats::Estimate& served) const {
    const stats::Estimate rate = RateIn(Lanes().value_or(1));
    return rate.value > served.value ? rate : served;
  }

  // It keeps up with slower frames, and its time may rule faster ones out.
  TermVerdict RateNeverAskedFor() const {
    TermVerdict at_best =
        Judged(Term::kFps, NeededRate(), RateIn(Lanes().value_or(HUGE_VAL)));
    at_best.is_bound = true;
    if (at_best.meets == Meets::kNo) return at_best;
    const stats::Estimate served = compare::Scaled(load_.rate, batch_);
    TermVerdict verdict =
        Unsure({Term::kFps, NeededRate(), served}, Unknown::kOtherRate);
    verdict.capacity = Capacity(served);
    return verdict;
  }

  TermVerdict Tokens() const {
    if (!measured_.language)
      return OfOtherKind(Term::kTokens, need_.tokens_per_s());
    return Judged(
        Term::kTokens, need_.tokens_per_s(),
        WithLuck(measured_.board.sustained ? load_.rate
                                           : measured_.language->decode_per_s));
  }

  TermVerdict FirstToken() const {
    if (!measured_.language)
      return OfOtherKind(Term::kFirstToken, need_.ttft_s());
    const std::optional<stats::Estimate>& time = measured_.language->ttft_s;
    if (!time) return {Term::kFirstToken, need_.ttft_s()};
    return Judged(Term::kFirstToken, need_.ttft_s(), WithLuck(*time));
  }

  TermVerdict Tail() const {
    if (load_.p99)
      return Judged(Term::kP99, need_.p99_s(), WithLuck(*load_.p99));
    // Its time is a mean, which one stall can put above the p99.
    if (measured_.language) return {Term::kP99, need_.p99_s()};
    TermVerdict floor =
        Judged(Term::kP99, need_.p99_s(), WithLuck(measured_.time));
    floor.is_bound = true;
    return floor.meets == Meets::kNo ? floor
                                     : TermVerdict{Term::kP99, need_.p99_s()};
  }

  TermVerdict Accuracy() const {
    if (measured_.language)
      return OfOtherKind(Term::kAccuracy, need_.accuracy());
    const auto& scores = measured_.scores;
    if (scores.empty() || scores.front().of_reference)
      return {Term::kAccuracy, need_.accuracy()};
    const TermVerdict verdict = Judged(Term::kAccuracy, need_.accuracy(),
                                       ScoreEstimate(scores.front()));
    return verdict.meets == Meets::kNo &&
                   measured_.known_caveats.doubtful_accuracy
               ? Unsure(verdict, Unknown::kDoubtfulLabels)
               : verdict;
  }

  TermVerdict Watts() const {
    const model::Rare<model::Energy>& energy = measured_.board.energy;
    if (!energy) return {Term::kWatts, need_.watts()};
    const TermVerdict verdict =
        Judged(Term::kWatts, need_.watts(),
               WithLuck(measured_.board.sustained ? Exactly(energy->watts.value)
                                                  : energy->watts));
    const std::string& scope = energy->source.scope();
    if (verdict.meets != Meets::kNo) {
      return scope == "board" || scope == "module"
                 ? verdict
                 : Unsure(verdict, Unknown::kPartOfBoard);
    }
    const bool could_idle = need_.has_fps() && !measured_.language &&
                            load_.rate.value * batch_ > 1.05 * need_.fps() &&
                            !(energy->idle_w > need_.watts());
    return could_idle ? Unsure(verdict, Unknown::kFlatOut) : verdict;
  }

  const v1::Need& need_;
  const model::ReportedDevice& device_;
  const model::Measurement& measured_;
  const model::Load& load_;
  // Frames in one operation.
  double batch_;
  bool beside_camera_;
};

}  // namespace

std::vector<TermVerdict> JudgeTerms(const model::Report& report, size_t result,
                                    const v1::Need& need) {
  return Judge(report, result, need).All();
}

std::optional<stats::Estimate> TimesOver(const TermVerdict& verdict) {
  if (!verdict.figure) return std::nullopt;
  const stats::Estimate share = compare::Scaled(
      verdict.capacity.value_or(*verdict.figure), 1 / verdict.needed);
  const stats::Estimate times =
      model::IsMoreBetter(verdict.term) ? share : compare::Reciprocal(share);
  if (!std::isfinite(times.value)) return std::nullopt;
  return times;
}

}  // namespace boardbench::decision
