#include "reports/wording/gate_text.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"
#include "workloads/command/watched.h"

namespace boardbench::wording {
namespace {

using FigureKind = model::FigureChange::Kind;

constexpr char kPairThem[] =
    "pair old and new in one run, with --against or `against`";
// From so many steps between past runs on, they outweigh the guessed spread.
constexpr size_t kStepsWanted = 5;

bool IsFirstToken(const model::FigureChange& figure) {
  return figure.name == command::kFirstTokenMetric && figure.unit == "s";
}

std::string WhyNoShift(const model::Change& change) {
  if (!change.after.time) {
    const std::string reason = ReasonText(change.after.reason);
    return absl::StrCat("the new result is ", SideStatusName(change.after),
                        reason.empty() ? "" : ": ", reason);
  }
  if (!change.before.status)
    return "the old run does not have it; the next comparison will";
  if (!change.before.time) {
    return absl::StrCat("the old result is ", SideStatusName(change.before),
                        "; compare with one that is ok");
  }
  if (change.after.made_up_input) return *change.after.made_up_input;
  if (change.before.made_up_input)
    return "in the old result, " + *change.before.made_up_input;
  if (change.before.max_streams != change.after.max_streams) {
    return absl::StrCat(
        "the old result served ",
        Count(change.before.max_streams.value_or(1), "stream"), " and the new ",
        change.after.max_streams.value_or(1),
        ", so their times do not compare; gate a fixed number of `streams`");
  }
  return "the inputs varied from round to round; make them the same";
}

std::string MoreRoundsText(const model::Change& change) {
  const model::Shift& shift = *change.shift;
  const double needed = *change.rounds_needed;
  const std::string more =
      absl::StrCat("about ", FormatWait(*TimeToSettle(change)), " more (",
                   measure::GroupedNumber(needed), " rounds in place of ",
                   shift.rounds, ")");
  if (!shift.ratio.interval) {
    return absl::StrCat("there is no interval with ",
                        Count(shift.rounds, "round"), "; set `min_rounds` to ",
                        stats::kRoundsForInterval, " or more, which takes ",
                        more);
  }
  if (needed > kMaxRounds)
    return absl::StrCat("the change is so near the limit that it would take ",
                        more, "; choose another limit");
  if (!change.gated_rounds)
    return absl::StrCat("the rounds vary too much; ", more,
                        " should settle it: give --fail-above to `run`, or ask "
                        "for them with `min_rounds`");
  const Seconds budget = needed * std::max(shift.old_round, shift.new_round);
  return absl::StrCat(
      "the rounds vary too much; ", more,
      " should settle it: let `budget` be \"", std::ceil(budget.count()), "s\"",
      needed > *change.gated_rounds ? absl::StrCat(" and `max_rounds` ", needed)
                                    : "",
      " or more");
}

std::string AcrossRunsText(const model::Change& change,
                           const model::GateRules& rules) {
  const model::Shift& shift = *change.shift;
  if (const auto found = gate::Confounders(change); !found.empty()) {
    return absl::StrCat("more than the code changed (", DifferencesText(found),
                        "); measure the old code again as things are now, or ",
                        kPairThem);
  }
  if (!shift.ratio.interval) {
    return absl::StrCat("there is no interval with ",
                        Count(shift.rounds, "round"), "; set `min_rounds` to ",
                        stats::kRoundsForInterval, " or more");
  }
  if (shift.drift && std::abs(std::log(*shift.drift)) > rules.margin() / 2) {
    return absl::StrCat("the board itself drifted (reference kernel ",
                        ChangeText(*shift.drift),
                        "), so longer runs would not settle it; repeat the ",
                        *shift.drift > 1 ? "new" : "old",
                        " run when the board is idle and cool, or ", kPairThem);
  }
  // The spread between runs reaches about three times itself to each side.
  if (std::log(shift.ratio.interval->high / shift.ratio.interval->low) >
      12 * shift.spread->sigma) {
    return absl::StrCat(
        "few rounds were undisturbed, or the work itself varies; run both "
        "again when the board is idle, with `min_rounds` at ",
        4 * shift.rounds, " for four times as long, or ", kPairThem);
  }
  const std::string spread = PercentText(shift.spread->sigma);
  const size_t steps = shift.spread->steps;
  if (steps < kStepsWanted) {
    return absl::StrCat("with little history, runs are taken to vary by ",
                        spread, ", so longer ones would not settle it; store ",
                        Count(kStepsWanted - steps, "more run"),
                        " of unchanged code to measure that, or ", kPairThem);
  }
  return absl::StrCat("past runs vary by ", spread,
                      " on this board, so longer ones would not settle it; pin "
                      "its clocks and keep it idle, or ",
                      kPairThem);
}

// Empty where more rounds are the remedy.
std::string WhyFigureIsOpen(const model::FigureChange& figure) {
  if (!figure.before || !figure.after) {
    return absl::StrCat(FigureTitle(figure), " was not measured in both",
                        figure.kind == FigureKind::kEnergy
                            ? "; it needs a power sensor or a meter, and "
                              "across runs `energy = true`"
                            : "");
  }
  if (figure.kind != FigureKind::kAccuracy) return "";
  if (figure.fall) {
    return absl::StrCat(figure.name, " fell by ",
                        ShortNumber(100 * figure.fall->value),
                        " points, which may be chance; give it more inputs");
  }
  if (!figure.flips)
    return "the accuracies are of different inputs; measure the old model on "
           "the new ones, with a `timeout` long enough for all";
  return FlipsText(*figure.flips) +
         ", which may be chance; give it more labelled inputs";
}

}  // namespace

std::string FigureName(const model::FigureChange& figure) {
  switch (figure.kind) {
    case FigureKind::kMemory:
      return "peak memory";
    case FigureKind::kEnergy:
      return "energy";
    case FigureKind::kAccuracy:
    case FigureKind::kMetric:
      break;
  }
  return figure.name;
}

std::string FigureTitle(const model::FigureChange& figure) {
  return IsFirstToken(figure) ? "time to first token" : FigureName(figure);
}

std::string FigureValueText(const model::FigureChange& figure,
                            std::optional<double> value) {
  if (!value) return "not measured";
  if (figure.kind == FigureKind::kAccuracy)
    return ShortNumber(100 * *value) + "%";
  if (figure.kind == FigureKind::kMemory) return FormatBytes(*value);
  if (IsFirstToken(figure)) return FormatTime(Seconds(*value));
  const std::string unit =
      figure.kind == FigureKind::kEnergy ? "J" : figure.unit;
  return absl::StrCat(ShortNumber(*value), unit.empty() ? "" : " ", unit);
}

std::string FigureVerdictName(model::ChangeVerdict verdict) {
  if (verdict == model::ChangeVerdict::kFaster) return "better";
  return verdict == model::ChangeVerdict::kSlower ? "worse"
                                                  : ChangeVerdictName(verdict);
}

std::string FlipsText(const model::Flips& flips) {
  return absl::StrCat("of ", Count(flips.inputs, "input"),
                      " the new model lost ", flips.lost, " and gained ",
                      flips.gained);
}

std::optional<Seconds> TimeToSettle(const model::Change& change) {
  if (!change.rounds_needed) return std::nullopt;
  const model::Shift& shift = *change.shift;
  return (*change.rounds_needed - shift.rounds) *
         (shift.old_round + shift.new_round);
}

std::string AdviceText(const model::Change& change,
                       const model::GateRules& rules) {
  if (!change.shift) return WhyNoShift(change);
  if (change.objection == model::Objection::kRegression ||
      (rules.fail_above && change.objection == model::Objection::kNone))
    return "";
  if (rules.fail_above == 0 && change.verdict == model::ChangeVerdict::kSame)
    return "only a case that is surely faster is within a limit of 0%; choose "
           "a larger one";
  std::vector<std::string> parts;
  bool open = change.answer == stats::Answer::kOpen ||
              change.verdict == model::ChangeVerdict::kInconclusive;
  for (const model::FigureChange& figure : change.figures) {
    if (figure.answer != stats::Answer::kOpen) continue;
    open |= parts.emplace_back(WhyFigureIsOpen(figure)).empty();
  }
  if (open && change.shift->spread)
    parts.push_back(AcrossRunsText(change, rules));
  if (open && change.rounds_needed) parts.push_back(MoreRoundsText(change));
  std::erase(parts, "");
  return absl::StrJoin(parts, "; ");
}

std::string CauseText(const model::Change& change,
                      const model::GateRules& rules) {
  if (!change.shift || !change.shift->cpu || !change.shift->cpu->interval)
    return "";
  const stats::Estimate& wall = change.shift->ratio;
  const stats::Estimate& cpu = *change.shift->cpu;
  const double margin = std::log1p(rules.margin());
  const auto moved = [&](const stats::Estimate& ratio) {
    return ratio.interval && !ratio.interval->Contains(1) &&
           std::abs(std::log(ratio.value)) > margin;
  };
  const std::string times =
      absl::StrCat(" (CPU time ", ChangeText(cpu.value), ")");
  // The most of the wall time's change that the work can account for.
  const double share = change.shift->cpu_share;
  const double by_work =
      share * ((wall.value > 1 ? cpu.interval->high : cpu.interval->low) - 1) /
      (wall.value - 1);
  if (moved(wall) && by_work < 0.5) {
    return wall.value > 1
               ? "it is mostly the waiting that grew, not the work" + times
               : "it waits less, or uses more cores, rather than doing less "
                 "work" +
                     times;
  }
  if (moved(cpu) && share * std::abs(cpu.value - 1) > margin && !moved(wall) &&
      !wall.interval->Contains(cpu.value)) {
    return absl::StrCat("the work ", cpu.value > 1 ? "grew" : "shrank", times,
                        ", and the waiting or the use of cores made up for it");
  }
  return "";
}

}  // namespace boardbench::wording
