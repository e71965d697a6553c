#include "reports/analysis/gate/changes.h"

#include <algorithm>
#include <set>
#include <string>

#include "reports/analysis/gate/shift.h"

namespace boardbench {
namespace {

bool IsDown(const Change& change) {
  return change.after.status == v1::CASE_UNREACHABLE;
}

bool WasDown(const Change& change) {
  return change.before.status == v1::CASE_UNREACHABLE;
}

// `were_down` counts the boards that the old run could not reach.
Objection ObjectionTo(const Change& change, const Changes& all,
                      size_t were_down) {
  if (IsDown(change)) {
    return all.unreachable.size() > all.rules.allow_unreachable
               ? Objection::kUnreachable
               : Objection::kNone;
  }
  if (change.before.time && !change.after.time) return Objection::kBroken;
  if (change.verdict == ChangeVerdict::kSlower && all.rules.fail_above &&
      change.joint->ratio.value > 1 + *all.rules.fail_above) {
    return Objection::kRegression;
  }
  if (WasDown(change) && were_down <= all.rules.allow_unreachable)
    return Objection::kNone;
  // A case that the old run lacks has nothing to be decided.
  const bool open = change.after.time && change.before.status &&
                    change.verdict == ChangeVerdict::kInconclusive;
  return all.rules.strict && open ? Objection::kUndecided : Objection::kNone;
}

GateOutcome OutcomeOf(Objection objection) {
  if (objection == Objection::kNone) return GateOutcome::kPassed;
  return objection == Objection::kRegression ||
                 objection == Objection::kUndecided
             ? GateOutcome::kRegressed
             : GateOutcome::kFailed;
}

}  // namespace

void JudgeChanges(Changes& changes) {
  std::set<std::string> down;
  std::set<std::string> were_down;
  changes.comparisons = 0;
  for (const Change& change : changes.list) {
    if (change.shift) ++changes.comparisons;
    if (IsDown(change)) down.insert(change.device);
    if (WasDown(change)) were_down.insert(change.device);
  }
  changes.unreachable.assign(down.begin(), down.end());
  changes.outcome =
      changes.comparisons > 0 ? GateOutcome::kPassed : GateOutcome::kFailed;
  for (Change& change : changes.list) {
    if (change.shift)
      change.joint = EstimateJointly(*change.shift, changes.comparisons);
    if (change.joint && Confounders(change).empty()) {
      change.verdict =
          VerdictOn(change.joint->ratio.interval, changes.rules.margin());
    }
    change.objection = ObjectionTo(change, changes, were_down.size());
    changes.outcome = std::max(changes.outcome, OutcomeOf(change.objection));
  }
}

std::vector<Difference> Confounders(const Change& change) {
  std::vector<Difference> found = change.differences;
  std::erase_if(found, [](const Difference& one) {
    return one.kind == FactKind::kSoftware || one.kind == FactKind::kInputs;
  });
  return found;
}

}  // namespace boardbench
