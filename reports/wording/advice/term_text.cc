#include "reports/wording/advice/term_text.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/board_text.h"
#include "reports/wording/notices.h"
#include "reports/wording/wording.h"

namespace boardbench::advice {
namespace {

using absl::StrCat;
using model::Meets;
using model::Obstacle;
using model::Term;
using model::TermVerdict;
using model::Unknown;

constexpr std::pair<const char*, const char*> kTermWords[] = {
    {"streams", "streams"},
    {"fps", "rate"},
    {"tokens_per_s", "decode rate"},
    {"ttft", "first-token time"},
    {"load", "its load's loss"},
    {"p99", "p99"},
    {"accuracy", "accuracy"},
    {"watts", "power"},
    {"memory", "memory"},
    {"price", "price"}};

// What the user typed is not rounded, or padded with zeros.
std::string NeededText(const model::Report& report, Term term, double amount) {
  if (term == Term::kFps) return StrCat(amount, " fps");
  if (term == Term::kWatts) return StrCat(amount, " W");
  if (term == Term::kTokens) return StrCat(amount, " tokens/s");
  if (term == Term::kP99 || term == Term::kFirstToken)
    return amount < 1 ? StrCat(1e3 * amount, " ms") : StrCat(amount, " s");
  if (term == Term::kMemory && std::fmod(amount, 1e6) == 0)
    return amount < 1e9 ? StrCat(amount / 1e6, " MB")
                        : StrCat(amount / 1e9, " GB");
  return AmountText(report, term, amount);
}

// "p99 48.2 ms", "12.9 fps".
std::string FigureText(const model::Report& report,
                       const TermVerdict& verdict) {
  const std::string amount =
      AmountText(report, verdict.term, verdict.figure->value);
  if (verdict.is_bound)
    return verdict.term == Term::kP99 ? "a median of " + amount
                                      : amount + " at best";
  if (verdict.term == Term::kLoad) return "its load's loss of " + amount;
  return HasOwnUnit(verdict.term) || verdict.term == Term::kWatts
             ? amount
             : StrCat(TermNoun(verdict.term), " ", amount);
}

std::string RangeText(const model::Report& report, const TermVerdict& verdict) {
  const auto& ends = verdict.figure->interval;
  if (!ends || verdict.is_bound) return "";
  const std::string low = AmountText(report, verdict.term, ends->low);
  const std::string high = AmountText(report, verdict.term, ends->high);
  if (low == high) return "";
  return StrCat(verdict.term == Term::kMemory ? " (" : " (95% interval ", low,
                " – ", high, ")");
}

std::string MissText(const model::Report& report, const TermVerdict& verdict) {
  const double value = verdict.figure->value;
  const std::string needed = NeededText(report, verdict.term, verdict.needed);
  if (verdict.term == Term::kLoad) return "more than " + needed;
  if (verdict.term == Term::kAccuracy) {
    return StrCat(wording::ShortNumber(100 * (verdict.needed - value)),
                  " points short of ", needed);
  }
  if (model::IsMoreBetter(verdict.term)) {
    return StrCat(wording::PercentText(1 - value / verdict.needed),
                  " short of ", needed);
  }
  return StrCat(wording::PercentText(value / verdict.needed - 1), " over ",
                verdict.is_bound ? "a p99 of " : "", needed);
}

std::string IntervalFor(const model::Report& report, size_t result) {
  const double frames = std::max(report.CaseAt(result).task().batch(), 1U);
  const double ms = 1e3 * frames / report.decision->need.fps();
  return absl::StrFormat("interval = \"%.4gms\"", ms);
}

std::string WhatWouldMeasure(const model::Report& report, size_t result,
                             Term term) {
  const model::Measurement& measured = report.MeasurementAt(result);
  const v1::Settings& settings = report.CaseAt(result).settings();
  switch (term) {
    case Term::kP99:
      if (measured.language) {
        return StrCat("it takes 1,000 times between tokens, and there are ",
                      measured.load.latencies, "; raise `generate_tokens`");
      }
      if (measured.load.latencies == 0 && settings.has_needed_p99_s())
        return "its operations are too short to time one by one";
      return StrCat("it takes 1,000 single operations, and there are ",
                    measured.load.latencies, "; ",
                    !settings.has_needed_p99_s()
                        ? "`boardbench run` with this need gathers them"
                    : settings.has_duration_s()
                        ? "lengthen `duration`"
                        : "raise `max_rounds` or `timeout`");
    case Term::kAccuracy:
      return "give the model's case an `input` with `labels`";
    case Term::kWatts:
      if (measured.board.why_no_energy != model::WhyNoEnergy::kNoSource)
        return wording::EnergyMissingText(measured.board);
      return "the board has no power sensor that can be read; give it a "
             "meter's `power_command` in the fleet";
    case Term::kLoad:
      return "put each of the two cases `beside` the other, and read both";
    case Term::kPrice:
      return "give the board a `price` in the fleet";
    default:
      return "the runner did not report it";
  }
}

std::string OtherKindText(Term term) {
  if (term == Term::kTokens || term == Term::kFirstToken) {
    return StrCat("`", TermName(term),
                  "` is only for a language model: ask for `",
                  term == Term::kTokens ? "fps" : "p99", "`");
  }
  return StrCat("`", TermName(term), "` is not for a language model",
                term == Term::kFps ? ": ask for `tokens_per_s`"
                : term == Term::kStreams
                    ? ", which is measured with one answer at a time"
                    : ", which has no labels: run several quantisations to see "
                      "how they agree");
}

std::string UnsureText(const model::Report& report, size_t result,
                       const TermVerdict& verdict) {
  if (verdict.unknown == Unknown::kOtherKind)
    return OtherKindText(verdict.term);
  if (!verdict.figure) {
    return StrCat(TermNoun(verdict.term),
                  verdict.term == Term::kPrice ? " is not known: "
                                               : " was not measured: ",
                  WhatWouldMeasure(report, result, verdict.term));
  }
  const std::string figure = FigureText(report, verdict);
  const model::Measurement& measured = report.MeasurementAt(result);
  const v1::Need& need = report.decision->need;
  if (verdict.term == Term::kFps && verdict.unknown == Unknown::kTooClose &&
      measured.load.arrivals) {
    return StrCat(
        figure, RangeText(report, verdict),
        " is too close to tell, as it dropped ",
        wording::PercentText(measured.load.arrivals->worst_dropped.value),
        " of frames: more rounds on a quiet board may narrow it");
  }
  switch (verdict.unknown) {
    case Unknown::kNoInterval:
      return StrCat(
          figure, " has no interval: ",
          verdict.term == Term::kAccuracy ? "give more labelled inputs"
          : measured.board.sustained ? "it takes six rounds, without `duration`"
                                     : "set min_rounds to 6");
    case Unknown::kOtherRate:
      return StrCat("its frames came at ",
                    wording::ShortNumber(measured.load.arrivals->rate),
                    " a second: set ", IntervalFor(report, result));
    case Unknown::kOtherStreams:
      return StrCat(
          "it was measured with ", Count(measured.load.streams, "stream"),
          verdict.term == Term::kStreams ? "" : ", at " + figure,
          ": set streams = ", need.has_streams() ? need.streams() : 1);
    case Unknown::kDoubtfulSearch:
      return StrCat("its search found ", figure,
                    measured.load.search_unfinished
                        ? " before it ran out of time: raise `timeout`"
                        : " while other work disturbed it: run it again on a "
                          "quiet board");
    case Unknown::kDoubtfulLabels:
      return figure +
             " may be too low: the inputs or labels seem not to suit "
             "the model";
    case Unknown::kPartOfBoard:
      return StrCat(figure, " covers only the ",
                    wording::ScopeWords(measured.board.energy->source.scope()),
                    ": give the board a meter's `power_command` in the fleet");
    case Unknown::kFlatOut:
      return StrCat(figure, " was drawn at more than the rate needed: set ",
                    IntervalFor(report, result));
    default:
      return StrCat(figure, RangeText(report, verdict), " is too close to ",
                    NeededText(report, verdict.term, verdict.needed),
                    " to tell",
                    verdict.term == Term::kAccuracy
                        ? ": more labelled inputs would narrow it"
                    : verdict.term == Term::kMemory
                        ? ""
                        : ": more rounds on a quiet board may narrow it");
  }
}

std::string TermText(const model::Report& report, size_t result,
                     const TermVerdict& verdict) {
  if (verdict.meets == Meets::kUnsure)
    return UnsureText(report, result, verdict);
  std::string text = FigureText(report, verdict) + RangeText(report, verdict);
  if (verdict.meets == Meets::kNo)
    absl::StrAppend(&text, " is ", MissText(report, verdict));
  const model::Load& load = report.MeasurementAt(result).load;
  if (verdict.term == Term::kFps && load.arrivals && !verdict.is_bound) {
    const double dropped = load.arrivals->worst_dropped.value;
    absl::StrAppend(&text, ", dropping ",
                    dropped > 0 ? wording::PercentText(dropped) + " of frames"
                                : "no frame");
    if (dropped > 0 && verdict.meets == Meets::kYes) {
      absl::StrAppend(
          &text,
          load.drops_frames()
              ? StrCat(" that came at ",
                       wording::ShortNumber(load.arrivals->rate), " a second")
              : " (1% may be)");
    }
  }
  return text;
}

std::string BriefTerm(const model::Report& report, const TermVerdict& verdict) {
  if (verdict.unknown == Unknown::kOtherKind)
    return TermName(verdict.term) + " does not apply";
  if (!verdict.figure) return TermNoun(verdict.term) + " not known";
  if (verdict.meets == Meets::kNo)
    return StrCat(FigureText(report, verdict), ", ", MissText(report, verdict));
  return verdict.unknown == Unknown::kTooClose
             ? FigureText(report, verdict) + " is too close to tell"
             : TermNoun(verdict.term) + " not measured as needed";
}

// In a few words, and in full.
std::pair<std::string, std::string> ObstacleTexts(const model::Report& report,
                                                  const model::Candidate& row) {
  const model::Result& result = report.results[row.result];
  switch (row.obstacle) {
    case Obstacle::kNoResult: {
      const std::string status = wording::StatusText(result.status);
      const auto lines =
          wording::ReasonLines(wording::ReasonText(result.reason));
      return {
          status,
          StrCat("its result is \"", status, "\"", lines.empty() ? "" : ": ",
                 lines.empty() ? "" : absl::StripSuffix(lines.front(), "."))};
    }
    case Obstacle::kOtherInputs:
      if (const auto& language = result.measurement->language;
          language && language->dispute) {
        return {"answers differ",
                language->dispute->outvoted
                    ? "its answers are unlike those on which the others agree"
                    : "its answers are unlike another's from the same file: a "
                      "third board would tell which is wrong"};
      }
      return {"not comparable",
              "it is not comparable, as its inputs were made up or unlike the "
              "others'"};
    case Obstacle::kOtherWork:
      return {"not comparable",
              StrCat("it is not comparable, as other boards did its task "
                     "otherwise than at ",
                     measure::WorkText(report.CaseOf(result)),
                     " with this network: run one form on all")};
    case Obstacle::kTimingOnly:
      return {"timing only", "its outputs mean nothing: calibrate the model"};
    case Obstacle::kThrottled:
      return {"throttled",
              "it was throttled, so its pace may not last: cool it, or measure "
              "with `duration = \"10m\"`"};
    case Obstacle::kNone:
      break;
  }
  return {};
}

// The clauses of those terms, and that obstacle, which have this verdict.
std::vector<std::string> ReasonsThat(Meets meets, const model::Report& report,
                                     const model::Candidate& row) {
  std::vector<std::string> reasons;
  if (row.obstacle != Obstacle::kNone &&
      meets == (row.terms.empty() ? row.meets : Meets::kUnsure))
    reasons.push_back(ObstacleTexts(report, row).second);
  for (const TermVerdict& verdict : row.terms) {
    if (verdict.meets == meets)
      reasons.push_back(TermText(report, row.result, verdict));
  }
  return reasons;
}

}  // namespace

std::string MeetsName(Meets meets) {
  return meets == Meets::kYes ? "yes" : meets == Meets::kNo ? "no" : "unsure";
}

std::string MeetsText(Meets meets) {
  return meets == Meets::kYes  ? "meets"
         : meets == Meets::kNo ? "misses"
                               : "unsure";
}

std::string TermName(Term term) {
  return kTermWords[static_cast<size_t>(term)].first;
}

std::string TermNoun(Term term) {
  return kTermWords[static_cast<size_t>(term)].second;
}

bool HasOwnUnit(Term term) {
  return term == Term::kStreams || term == Term::kFps || term == Term::kTokens;
}

std::string MoneyText(const model::Report& report, double amount) {
  const double cents = std::round(100 * amount);
  std::string text = measure::GroupedNumber(std::floor(cents / 100));
  if (std::fmod(cents, 100) != 0)
    absl::StrAppendFormat(&text, ".%02.0f", std::fmod(cents, 100));
  if (amount < 0.1) text = wording::ShortNumber(amount);
  const std::string& currency = report.decision->currency;
  return currency.empty() ? text : StrCat(text, " ", currency);
}

std::string PriceTag(const model::Report& report, double amount) {
  return (report.decision->currency.empty() ? "price " : "") +
         MoneyText(report, amount);
}

std::string AmountText(const model::Report& report, Term term, double amount) {
  switch (term) {
    case Term::kStreams:
      return StrCat(amount, amount == 1 ? " stream" : " streams");
    case Term::kFps:
      return wording::ShortNumber(amount) + " fps";
    case Term::kLoad:
      return wording::PercentText(amount) + " of frames";
    case Term::kTokens:
      return wording::ShortNumber(amount) + " tokens/s";
    case Term::kFirstToken:
    case Term::kP99:
      return FormatTime(Seconds(amount));
    case Term::kAccuracy:
      return wording::ShareText(amount);
    case Term::kWatts:
      return wording::ShortNumber(amount) + " W";
    case Term::kMemory:
      // In the units of the need.
      if (std::fmod(report.decision->need.memory_bytes(), 1e6) != 0)
        return FormatBytes(amount);
      return amount < 1e9 ? wording::ShortNumber(amount / 1e6) + " MB"
                          : wording::ShortNumber(amount / 1e9) + " GB";
    case Term::kPrice:
      break;
  }
  return MoneyText(report, amount);
}

std::string NeedText(const model::Report& report) {
  const v1::Need& need = report.decision->need;
  std::vector<std::string> terms;
  const auto add = [&](Term term, double amount, const char* before,
                       const char* after = "") {
    if (amount > 0)
      terms.push_back(StrCat(before, NeededText(report, term, amount), after));
  };
  add(Term::kStreams, need.streams(), "");
  add(Term::kFps, need.fps(), "", need.streams() > 1 ? " each" : "");
  add(Term::kTokens, need.tokens_per_s(), "");
  add(Term::kFirstToken, need.ttft_s(), "the first token within ");
  add(Term::kP99, need.p99_s(), "p99 within ");
  add(Term::kAccuracy, need.accuracy(), "accuracy of ");
  add(Term::kWatts, need.watts(), "at most ");
  add(Term::kMemory, need.memory_bytes(), "at most ", " of memory");
  add(Term::kPrice, need.price(), "a price up to ");
  if (need.quantity() > 1)
    terms.push_back(measure::GroupedNumber(need.quantity()) + " boards");
  return terms.empty() ? "only that it runs" : absl::StrJoin(terms, ", ");
}

std::string HeadroomText(const model::Candidate& row) {
  if (!row.headroom || row.meets != Meets::kYes) return "";
  const double factor = row.headroom->factor.value;
  const Term term = row.headroom->term;
  if (factor < 1.005) return StrCat("no ", TermNoun(term), " to spare");
  if (model::IsMoreBetter(term)) {
    return StrCat(wording::ShortNumber(factor), "× the ", TermNoun(term),
                  " needed");
  }
  return StrCat(wording::PercentText(1 - 1 / factor), " of the ",
                TermNoun(term), " limit to spare");
}

std::vector<std::string> Reasons(const model::Report& report,
                                 const model::Candidate& row) {
  std::vector<std::string> reasons;
  for (const Meets meets : {Meets::kNo, Meets::kUnsure, Meets::kYes}) {
    for (std::string& reason : ReasonsThat(meets, report, row))
      reasons.push_back(std::move(reason));
  }
  return reasons;
}

std::string DecidingReasons(const model::Report& report,
                            const model::Candidate& row) {
  return absl::StrJoin(ReasonsThat(row.meets, report, row), "; ");
}

std::string BriefVerdict(const model::Report& report,
                         const model::Candidate& row) {
  std::vector<std::string> parts = {HeadroomText(row),
                                    ObstacleTexts(report, row).first};
  std::vector<std::string> nouns;
  for (const TermVerdict& verdict : row.terms) {
    if (verdict.meets != row.meets || row.meets == Meets::kYes) continue;
    if (nouns.empty()) parts.push_back(BriefTerm(report, verdict));
    nouns.push_back(TermNoun(verdict.term));
  }
  if (nouns.size() > 1)
    parts.push_back("also " +
                    absl::StrJoin(nouns.begin() + 1, nouns.end(), ", "));
  const auto& measured = report.results[row.result].measurement;
  if (measured && measured->load.drops_frames())
    parts.emplace_back("drops frames");
  std::erase(parts, "");
  return absl::StrJoin(parts, "; ");
}

}  // namespace boardbench::advice
