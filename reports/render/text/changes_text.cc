// A comparison for a terminal.
#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench::text {
namespace {

constexpr size_t kMostNamed = 3;

std::string RunText(const model::Occasion& run) {
  std::vector<std::string> parts = {
      run.run_id, run.label,
      wording::ShortCommit(run.git_commit, run.git_dirty),
      wording::DateText(run.started_unix_s)};
  std::erase(parts, "");
  return Printable(absl::StrJoin(parts, "  "));
}

std::string SideText(const model::Side& side) {
  return side.time ? FormatTime(Seconds(side.time->value))
                   : wording::SideStatusName(side);
}

std::string SubjectText(const model::Change& change) {
  return absl::StrCat(change.label, " on ", change.device);
}

std::string IntervalText(const model::Change& change) {
  if (!change.joint || !change.joint->ratio.interval) return "";
  const stats::Interval& interval = *change.joint->ratio.interval;
  return absl::StrCat(wording::ChangeText(interval.low), " to ",
                      wording::ChangeText(interval.high));
}

std::string NoteOn(const model::Change& change, const model::GateRules& rules) {
  if (change.verdict == model::ChangeVerdict::kInconclusive)
    return wording::AdviceText(change, rules);
  std::vector<std::string> parts;
  if (change.joint->by_ends) {
    parts.push_back(absl::StrCat(
        "the medians vary too much to tell, but the fastest round moved ",
        wording::ChangeText(change.shift->ends->fast.ratio),
        " and the slow ones ",
        wording::ChangeText(change.shift->ends->slow.ratio)));
  }
  if (!change.differences.empty())
    parts.push_back("also changed: " +
                    wording::DifferencesText(change.differences));
  return absl::StrJoin(parts, "; ");
}

wording::WordCell VerdictCell(const model::Change& change) {
  if (!change.shift && change.objection != model::Objection::kUndecided)
    return {};
  wording::TextStyle style = wording::TextStyle::kPlain;
  if (change.verdict == model::ChangeVerdict::kFaster)
    style = wording::TextStyle::kGood;
  if (change.verdict == model::ChangeVerdict::kSlower)
    style = wording::TextStyle::kBad;
  if (change.verdict == model::ChangeVerdict::kInconclusive)
    style = wording::TextStyle::kWarning;
  return {wording::ChangeVerdictName(change.verdict), style};
}

std::string ChangeTable(const model::Changes& changes, bool colour) {
  wording::WordTable table{.header = {"case", "against", "device", "old", "new",
                                      "change", "95%", "verdict", "gate"},
                           .numbers = {3, 4, 5}};
  for (const model::Change& change : changes.list) {
    table.rows.push_back(
        {{change.label},
         {change.against_label},
         {change.device},
         {SideText(change.before)},
         {SideText(change.after)},
         {change.joint ? wording::ChangeText(change.joint->ratio.value) : ""},
         {IntervalText(change)},
         VerdictCell(change),
         {change.objection == model::Objection::kNone ? "" : "FAILS",
          wording::TextStyle::kBad}});
  }
  return table.rows.empty() ? "" : TableText(table, colour);
}

// Cases with the same note share a line.
std::string NotesText(const model::Changes& changes) {
  std::map<std::string, std::vector<std::string>> subjects;
  std::vector<std::string> order;
  for (const model::Change& change : changes.list) {
    const std::string note = NoteOn(change, changes.rules);
    if (note.empty()) continue;
    if (!subjects.contains(note)) order.push_back(note);
    subjects[note].push_back(SubjectText(change));
  }
  std::string text;
  for (const std::string& note : order) {
    absl::StrAppend(
        &text,
        Printable(wording::ListText(subjects[note], kMostNamed) + ": " + note),
        "\n");
  }
  return text.empty() ? "" : "\n" + text;
}

std::string CountsText(const model::Changes& changes) {
  if (changes.comparisons == 0) return "Nothing could be compared.";
  std::map<model::ChangeVerdict, size_t> counts;
  for (const model::Change& change : changes.list) {
    if (change.shift || change.objection == model::Objection::kUndecided)
      ++counts[change.verdict];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(
        absl::StrCat(count, " ", wording::ChangeVerdictName(verdict)));
  return absl::StrCat(
      absl::StrJoin(parts, ", "), ".",
      changes.comparisons == 1 ? ""
                               : absl::StrCat(" The intervals hold for all ",
                                              changes.comparisons, " at once."),
      counts.contains(model::ChangeVerdict::kSame)
          ? " Same means within " +
                wording::PercentText(changes.rules.margin()) + "."
          : "");
}

std::string OutcomeText(const model::Changes& changes) {
  const model::GateRules& rules = changes.rules;
  std::vector<std::string> reasons;
  const auto add = [&](model::Objection objection, const std::string& what) {
    if (const size_t count = std::ranges::count(changes.list, objection,
                                                &model::Change::objection))
      reasons.push_back(Count(count, "case") + what);
  };
  const std::string limit = wording::PercentText(rules.fail_above.value_or(0));
  add(model::Objection::kRegression, " slower by more than " + limit);
  add(model::Objection::kBroken, " no longer ok");
  add(model::Objection::kUndecided, " inconclusive, which --strict fails");
  if (changes.comparisons == 0) reasons.emplace_back("no case is ok in both");
  if (changes.outcome == model::GateOutcome::kPassed && rules.fail_above)
    reasons.push_back("no confirmed slowdown of more than " + limit);
  if (!changes.unreachable.empty()) {
    reasons.push_back(absl::StrCat(
        Count(changes.unreachable.size(), "board"), " down (",
        wording::ListText(changes.unreachable, kMostNamed),
        "), and --allow-unreachable is ", rules.allow_unreachable));
  }
  return absl::StrCat(
      changes.outcome == model::GateOutcome::kPassed ? "Passed" : "Failed",
      reasons.empty() ? "" : ": ", absl::StrJoin(reasons, "; "), ".");
}

}  // namespace

std::string ChangesText(const model::Changes& changes, bool colour) {
  std::string text =
      changes.paired
          ? absl::StrCat("Paired by round in ", RunText(changes.new_run))
          : absl::StrCat("old  ", RunText(changes.old_run), "\nnew  ",
                         RunText(changes.new_run));
  absl::StrAppend(&text, "\n\n", ChangeTable(changes, colour),
                  NotesText(changes), "\n", CountsText(changes), "\n");
  const bool passed = changes.outcome == model::GateOutcome::kPassed;
  if (changes.rules.gated() || !passed || !changes.unreachable.empty()) {
    absl::StrAppend(
        &text,
        Styled(Printable(OutcomeText(changes)),
               passed ? wording::TextStyle::kGood : wording::TextStyle::kBad,
               colour),
        "\n");
  }
  return text;
}

}  // namespace boardbench::text
