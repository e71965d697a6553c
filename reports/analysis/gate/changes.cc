#include "reports/analysis/gate/changes.h"

#include <algorithm>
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
  if (change.verdict == model::ChangeVerdict::kSlower && all.rules.fail_above &&
      change.joint->ratio.value > 1 + *all.rules.fail_above) {
    return model::Objection::kRegression;
  }
  if (WasDown(change) && were_down <= all.rules.allow_unreachable)
    return model::Objection::kNone;
  // A case that the old run lacks has nothing to be decided.
  const bool open = change.after.time && change.before.status &&
                    change.verdict == model::ChangeVerdict::kInconclusive;
  return all.rules.strict && open ? model::Objection::kUndecided
                                  : model::Objection::kNone;
}

model::GateOutcome OutcomeOf(model::Objection objection) {
  if (objection == model::Objection::kNone) return model::GateOutcome::kPassed;
  return objection == model::Objection::kRegression ||
                 objection == model::Objection::kUndecided
             ? model::GateOutcome::kRegressed
             : model::GateOutcome::kFailed;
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

std::vector<model::Difference> Confounders(const model::Change& change) {
  std::vector<model::Difference> found = change.differences;
  std::erase_if(found, [](const model::Difference& one) {
    return one.kind == model::FactKind::kSoftware ||
           one.kind == model::FactKind::kInputs;
  });
  return found;
}

}  // namespace boardbench::gate
