#include "reports/wording/trend/comparison.h"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/gate/changes.h"
#include "reports/wording/change_text.h"
#include "reports/wording/gate_text.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/wording.h"

namespace boardbench::trend {
namespace {

constexpr size_t kMostNamed = 3;

std::string SideText(const model::Side& side) {
  if (!side.time) return wording::SideStatusName(side);
  return side.of_tokens ? wording::TokenRateText(side.time->value)
                        : FormatTime(Seconds(side.time->value));
}

// Of what the two sides show.
std::optional<stats::Estimate> ShownRatio(const model::Change& change) {
  if (!change.shift) return std::nullopt;
  return change.after.of_tokens ? compare::Reciprocal(change.shift->ratio)
                                : change.shift->ratio;
}

std::string IntervalText(const std::optional<stats::Interval>& interval) {
  if (!interval) return "";
  return absl::StrCat(wording::ChangeText(interval->low), " to ",
                      wording::ChangeText(interval->high));
}

std::string NoteOn(const model::Change& change, const model::GateRules& rules) {
  std::vector<std::string> parts = {wording::CauseText(change, rules),
                                    wording::AdviceText(change, rules)};
  if (change.shift && change.shift->basis == model::Shift::Basis::kCalmRounds)
    parts.emplace_back("the change is that of the undisturbed rounds");
  if (change.shift && change.shift->basis == model::Shift::Basis::kCpuTimes)
    parts.emplace_back(
        "the wall time is too noisy to tell, so the change is that of the CPU "
        "time");
  if (change.after.of_tokens && change.answer == stats::Answer::kPast)
    parts.push_back("a token takes longer by a factor of " +
                    wording::ShortNumber(change.shift->ratio.value));
  for (const model::FigureChange& figure : change.figures) {
    if (figure.answer == stats::Answer::kPast && figure.worse &&
        figure.higher_is_better)
      parts.push_back(absl::StrCat(wording::FigureTitle(figure),
                                   " is worse by a factor of ",
                                   wording::ShortNumber(figure.worse->value)));
    if (!figure.flips || figure.answer == stats::Answer::kOpen ||
        figure.flips->lost == 0)
      continue;
    parts.push_back(wording::FlipsText(*figure.flips));
  }
  if (change.shift && change.shift->stragglers > 0) {
    parts.push_back(
        absl::StrCat(Count(change.shift->stragglers, "new round"),
                     " took over twice as long as any old one, which the "
                     "median that is judged does not show"));
  }
  if (!change.differences.empty() && gate::Confounders(change).empty())
    parts.push_back("also changed: " +
                    wording::DifferencesText(change.differences));
  std::erase(parts, "");
  return absl::StrJoin(parts, "; ");
}

wording::TextStyle StyleOf(model::ChangeVerdict verdict) {
  switch (verdict) {
    case model::ChangeVerdict::kFaster:
      return wording::TextStyle::kGood;
    case model::ChangeVerdict::kSlower:
      return wording::TextStyle::kBad;
    case model::ChangeVerdict::kInconclusive:
      return wording::TextStyle::kWarning;
    case model::ChangeVerdict::kSame:
      break;
  }
  return wording::TextStyle::kPlain;
}

bool HasVerdict(const model::Change& change) {
  return change.shift || change.objection == model::Objection::kUndecided ||
         change.objection == model::Objection::kNotSurelyFine;
}

// For the row that has this answer and verdict.
wording::WordCell GateCell(const model::Change& change, stats::Answer answer,
                           bool inconclusive) {
  const bool open = answer == stats::Answer::kOpen;
  switch (change.objection) {
    case model::Objection::kNone:
      return {};
    case model::Objection::kUndecided:
      return {open ? "UNDECIDED" : "", wording::TextStyle::kWarning};
    case model::Objection::kNotSurelyFine:
      return {open || inconclusive ? "FAILS" : "", wording::TextStyle::kBad};
    case model::Objection::kRegression:
      return {answer == stats::Answer::kPast ? "FAILS" : "",
              wording::TextStyle::kBad};
    default:
      return {"FAILS", wording::TextStyle::kBad};
  }
}

std::vector<wording::WordCell> FigureRow(const model::Change& change,
                                         const model::FigureChange& figure) {
  std::optional<stats::Estimate> ratio;
  if (figure.worse && *figure.before > 0 && *figure.after > 0)
    ratio = figure.higher_is_better ? compare::Reciprocal(*figure.worse)
                                    : *figure.worse;
  return {{"  " + wording::FigureTitle(figure)},
          {},
          {},
          {wording::FigureValueText(figure, figure.before)},
          {wording::FigureValueText(figure, figure.after)},
          {ratio ? wording::ChangeText(ratio->value) : ""},
          {ratio ? IntervalText(ratio->interval) : ""},
          {wording::FigureVerdictName(figure.verdict), StyleOf(figure.verdict)},
          GateCell(change, figure.answer, false)};
}

std::string OutcomeText(const model::Changes& changes) {
  const model::GateRules& rules = changes.rules;
  std::vector<std::string> reasons;
  const auto add = [&](model::Objection objection, const std::string& what) {
    if (const size_t count = std::ranges::count(changes.list, objection,
                                                &model::Change::objection))
      reasons.push_back(Count(count, "case") + what);
  };
  const std::string limit = wording::PercentText(rules.limit());
  if (const size_t slower = std::ranges::count(
          changes.list, stats::Answer::kPast, &model::Change::answer))
    reasons.push_back(Count(slower, "case") + " slower by more than " + limit);
  std::map<std::string, size_t> worse;
  for (const model::Change& change : changes.list) {
    for (const model::FigureChange& figure : change.figures) {
      if (figure.answer == stats::Answer::kPast && rules.gated())
        ++worse[wording::FigureTitle(figure)];
    }
  }
  for (const auto& [name, count] : worse)
    reasons.push_back(
        absl::StrCat(name, " is worse in ", Count(count, "case")));
  add(model::Objection::kBroken, " no longer ok");
  add(model::Objection::kNotSurelyFine, " inconclusive, which --strict fails");
  if (changes.comparisons > 0)
    add(model::Objection::kUndecided,
        " may or may not be worse by more than " + limit);
  if (changes.comparisons == 0 && reasons.empty())
    reasons.emplace_back("no case is ok in both");
  if (changes.outcome == model::GateOutcome::kPassed && rules.fail_above)
    reasons.push_back("no case is worse by more than " + limit);
  if (changes.outcome == model::GateOutcome::kUndecided &&
      rules.allow_undecided)
    reasons.emplace_back("--allow-undecided lets that through");
  if (!changes.unreachable.empty()) {
    reasons.push_back(absl::StrCat(
        Count(changes.unreachable.size(), "board"), " down (",
        wording::ListText(changes.unreachable, kMostNamed),
        "), and --allow-unreachable is ", rules.allow_unreachable));
  }
  return absl::StrCat(
      changes.outcome == model::GateOutcome::kPassed      ? "Passed"
      : changes.outcome == model::GateOutcome::kUndecided ? "Undecided"
                                                          : "Failed",
      reasons.empty() ? "" : ": ", absl::StrJoin(reasons, "; "), ".");
}

}  // namespace

std::vector<std::string> RunNames(const model::Occasion& run) {
  std::vector<std::string> parts = {
      run.run_id, run.label,
      wording::ShortCommit(run.git_commit, run.git_dirty),
      wording::DateText(run.started_unix_s)};
  std::erase(parts, "");
  return parts;
}

wording::WordTable ChangeTable(const model::Changes& changes) {
  wording::WordTable table{.header = {"case", "against", "device", "old", "new",
                                      "change", "95%", "verdict", "gate"},
                           .numbers = {3, 4, 5}};
  for (const model::Change& change : changes.list) {
    const std::optional<stats::Estimate> ratio = ShownRatio(change);
    table.rows.push_back(
        {{change.label},
         {change.against_label},
         {change.device},
         {SideText(change.before)},
         {SideText(change.after)},
         {ratio ? wording::ChangeText(ratio->value) : ""},
         {ratio ? IntervalText(ratio->interval) : ""},
         {HasVerdict(change) ? wording::ChangeVerdictName(change.verdict) : "",
          StyleOf(change.verdict)},
         GateCell(change, change.answer,
                  change.verdict == model::ChangeVerdict::kInconclusive)});
    for (const model::FigureChange& figure : change.figures)
      table.rows.push_back(FigureRow(change, figure));
  }
  return table;
}

std::string SubjectText(const model::Change& change) {
  return absl::StrCat(change.label, " on ", change.device);
}

std::vector<std::string> ChangeNotes(const model::Changes& changes) {
  std::map<std::string, std::vector<std::string>> subjects;
  std::vector<std::string> notes;
  for (const model::Change& change : changes.list) {
    const std::string note = NoteOn(change, changes.rules);
    if (note.empty()) continue;
    if (!subjects.contains(note)) notes.push_back(note);
    subjects[note].push_back(SubjectText(change));
  }
  for (std::string& note : notes)
    note =
        absl::StrCat(wording::ListText(subjects[note], kMostNamed), ": ", note);
  return notes;
}

std::vector<std::string> LayerNotes(const model::Changes& changes) {
  std::vector<std::string> notes;
  for (const model::Change& change : changes.list) {
    if (!change.layers) continue;
    notes.push_back(absl::StrCat(SubjectText(change), ": ",
                                 wording::GapText(change.layers->summary)));
  }
  return notes;
}

std::string CountsText(const model::Changes& changes) {
  if (changes.comparisons == 0) return "Nothing could be compared.";
  std::map<model::ChangeVerdict, size_t> counts;
  for (const model::Change& change : changes.list) {
    if (HasVerdict(change)) ++counts[change.verdict];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(
        absl::StrCat(count, " ", wording::ChangeVerdictName(verdict)));
  return absl::StrCat(
      absl::StrJoin(parts, ", "), ".",
      changes.questions == 1 ? ""
                             : absl::StrCat(" The intervals hold for all ",
                                            changes.questions, " at once."),
      counts.contains(model::ChangeVerdict::kSame)
          ? " Same means within " +
                wording::PercentText(changes.rules.margin()) + "."
          : "");
}

std::string UnpairedText(const model::Changes& changes) {
  if (changes.unpaired.empty()) return "";
  return absl::StrCat("In no pair, and so not judged: ",
                      wording::ListText(changes.unpaired, kMostNamed), ".");
}

wording::WordCell OutcomeCell(const model::Changes& changes) {
  const bool passed = changes.outcome == model::GateOutcome::kPassed;
  if (passed && !changes.rules.gated() && changes.unreachable.empty())
    return {};
  return {OutcomeText(changes),
          passed ? wording::TextStyle::kGood
          : changes.outcome == model::GateOutcome::kUndecided
              ? wording::TextStyle::kWarning
              : wording::TextStyle::kBad};
}

}  // namespace boardbench::trend
