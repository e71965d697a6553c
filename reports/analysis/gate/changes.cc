#include "reports/analysis/gate/changes.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string>

#include "reports/analysis/gate/shift.h"

namespace boardbench::gate {
namespace {

bool IsDown(const model::Change& change) {
  return change.after.status == v1::CASE_UNREACHABLE;
}

bool WasDown(const model::Change& change) {
  return change.before.status == v1::CASE_UNREACHABLE;
}

bool HasAnswer(const model::Change& change, stats::Answer answer) {
  return change.answer == answer ||
         std::ranges::count(change.figures, answer,
                            &model::FigureChange::answer) > 0;
}

// An interval's reach falls with the square root of the rounds.
double RoundsToClear(const stats::Estimate& ratio, size_t rounds, double bar) {
  const double end =
      bar > ratio.value ? ratio.interval->high : ratio.interval->low;
  const double times =
      std::pow(std::log(end / ratio.value) / std::log(bar / ratio.value), 2);
  constexpr double kFewest = 2;
  constexpr double kMost = 1e6;
  return rounds *
         (times <= kMost ? std::max(kFewest, std::ceil(times)) : kMost);
}

std::optional<double> RoundsNeeded(const model::Change& change,
                                   const model::GateRules& rules) {
  const model::Shift& shift = *change.shift;
  if (!shift.ratio.interval) return stats::kRoundsForInterval;
  std::optional<double> needed;
  const auto need = [&](const stats::Estimate& ratio, double bar) {
    needed =
        std::max(needed.value_or(0), RoundsToClear(ratio, shift.rounds, bar));
  };
  if (rules.fail_above && change.answer == stats::Answer::kOpen) {
    need(shift.ratio, 1 + rules.limit());
  } else if (change.verdict == model::ChangeVerdict::kInconclusive) {
    const double size = std::log(shift.ratio.value);
    const double margin = std::log1p(rules.margin());
    need(shift.ratio, 2 * std::abs(size) > margin
                          ? 1
                          : std::exp(std::copysign(margin, size)));
  }
  for (const model::FigureChange& figure : change.figures) {
    if (figure.answer == stats::Answer::kOpen && figure.worse &&
        figure.worse->interval)
      need(*figure.worse, 1 + rules.limit());
  }
  return needed;
}

void JudgeTime(const model::Changes& all, model::Change& change) {
  if (Confounders(change).empty()) {
    change.verdict =
        VerdictOn(change.shift->ratio.interval, all.rules.margin());
    change.answer = stats::AnswerOn(change.shift->ratio, all.rules.limit());
  } else {
    for (model::FigureChange& figure : change.figures) {
      if (figure.kind == model::FigureChange::Kind::kAccuracy ||
          figure.answer != stats::Answer::kPast)
        continue;
      figure.verdict = model::ChangeVerdict::kInconclusive;
      figure.answer = stats::Answer::kOpen;
    }
  }
  // --strict alone sets no limit on the time.
  if (!all.rules.fail_above) change.answer = stats::Answer::kWithin;
  if (all.paired) change.rounds_needed = RoundsNeeded(change, all.rules);
}

// `were_down` counts the boards that the old run could not reach.
model::Objection ObjectionTo(const model::Change& change,
                             const model::Changes& all, size_t were_down) {
  if (IsDown(change)) {
    return all.unreachable.size() > all.rules.allow_unreachable
               ? model::Objection::kUnreachable
               : model::Objection::kNone;
  }
  if (change.before.time && !change.after.time)
    return model::Objection::kBroken;
  if (!all.rules.gated()) return model::Objection::kNone;
  if (HasAnswer(change, stats::Answer::kPast))
    return model::Objection::kRegression;
  // A case that the old run lacks has nothing to be decided.
  if (!change.after.time || !change.before.status ||
      (WasDown(change) && were_down <= all.rules.allow_unreachable))
    return model::Objection::kNone;
  const bool open = HasAnswer(change, stats::Answer::kOpen);
  if (all.rules.strict &&
      (open || change.verdict == model::ChangeVerdict::kInconclusive))
    return model::Objection::kNotSurelyFine;
  return open ? model::Objection::kUndecided : model::Objection::kNone;
}

model::GateOutcome OutcomeOf(model::Objection objection) {
  switch (objection) {
    case model::Objection::kNone:
      return model::GateOutcome::kPassed;
    case model::Objection::kUndecided:
      return model::GateOutcome::kUndecided;
    case model::Objection::kRegression:
    case model::Objection::kNotSurelyFine:
      return model::GateOutcome::kRegressed;
    default:
      return model::GateOutcome::kFailed;
  }
}

}  // namespace

void JudgeChanges(model::Changes& changes) {
  std::set<std::string> down;
  std::set<std::string> were_down;
  changes.comparisons = 0;
  for (const model::Change& change : changes.list) {
    if (change.shift) ++changes.comparisons;
    if (IsDown(change)) down.insert(change.device);
    if (WasDown(change)) were_down.insert(change.device);
  }
  changes.unreachable.assign(down.begin(), down.end());
  changes.outcome = changes.comparisons > 0 ? model::GateOutcome::kPassed
                                            : model::GateOutcome::kFailed;
  for (model::Change& change : changes.list) {
    if (change.shift) JudgeTime(changes, change);
    change.objection = ObjectionTo(change, changes, were_down.size());
    changes.outcome = std::max(changes.outcome, OutcomeOf(change.objection));
  }
}

std::vector<model::Difference> Confounders(const model::Change& change) {
  std::vector<model::Difference> found = change.differences;
  std::erase_if(found, [](const model::Difference& one) {
    return one.kind == model::FactKind::kSoftware ||
           one.kind == model::FactKind::kInputs;
  });
  return found;
}

}  // namespace boardbench::gate
