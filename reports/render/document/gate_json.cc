// History and comparisons as JSON.
#include <utility>

#include "common/json/json.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/gate/history.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

Json DifferencesJson(const std::vector<Difference>& differences) {
  Json list = Json::array();
  for (const Difference& one : differences)
    list.push_back({{"name", one.name}, {"from", one.from}, {"to", one.to}});
  return list;
}

JsonObject RunJson(const Occasion& run) {
  JsonObject object;
  object.Set("run_id", run.run_id)
      .Set("started_unix_s", run.started_unix_s)
      .SetText("label", run.label)
      .SetText("git_commit", run.git_commit)
      .SetIf(!run.git_commit.empty(), "git_dirty", run.git_dirty);
  return object;
}

Json PointJson(const HistoryPoint& point) {
  const Observation& seen = point.observation;
  JsonObject object = RunJson(*seen.occasion);
  object.Set("status", StatusName(seen.status));
  if (seen.time) object.Set("median_s", seen.time->value);
  if (seen.time && seen.time->interval) {
    object.Set("ci_low_s", seen.time->interval->low)
        .Set("ci_high_s", seen.time->interval->high);
  }
  if (seen.reference) object.Set("reference_kernel_s", seen.reference->value);
  return object.Set("differences", DifferencesJson(point.differences)).Take();
}

Json CaseHistoryJson(const CaseHistory& history) {
  Json runs = Json::array();
  for (const HistoryPoint& point : history.points)
    runs.push_back(PointJson(point));
  Json changes = Json::array();
  for (const ChangePoint& change : history.change_points) {
    JsonObject object =
        RunJson(*history.points[change.point].observation.occasion);
    object.Set("ratio", change.ratio).Set("provisional", change.provisional);
    if (change.reference_ratio)
      object.Set("reference_ratio", *change.reference_ratio);
    changes.push_back(
        object.Set("differences", DifferencesJson(change.differences)).Take());
  }
  return {{"device", history.key.device},
          {"label", history.label},
          {"case_id", history.key.case_id},
          {"runs", std::move(runs)},
          {"change_points", std::move(changes)}};
}

Json ChangeSideJson(const Side& side) {
  JsonObject object;
  object.Set("status", SideStatusName(side)).SetText("reason", side.reason);
  if (side.time) object.Set("median_s", side.time->value);
  return object.Take();
}

const char* ObjectionName(Objection objection) {
  switch (objection) {
    case Objection::kRegression:
      return "regression";
    case Objection::kUndecided:
      return "inconclusive";
    case Objection::kBroken:
      return "broken";
    case Objection::kUnreachable:
      return "unreachable";
    case Objection::kNone:
      break;
  }
  return "";
}

Json ChangeJson(const Change& change, const GateRules& rules) {
  JsonObject object;
  object.Set("device", change.device)
      .Set("name", change.name)
      .Set("label", change.label)
      .Set("case_id", change.case_id)
      .SetText("against_case_id", change.against_case_id)
      .Set("verdict", ChangeVerdictName(change.verdict));
  if (change.joint && change.joint->ratio.interval) {
    object.Set("ratio_low", change.joint->ratio.interval->low)
        .Set("ratio_high", change.joint->ratio.interval->high)
        .Set("ratio_of", change.joint->by_ends ? "ends" : "medians");
  }
  if (change.reference_ratio)
    object.Set("reference_ratio", *change.reference_ratio);
  if (change.shift && change.shift->spread) {
    object.Set("run_spread", change.shift->spread->sigma)
        .Set("history_steps", change.shift->spread->steps);
  }
  Json json = object.Set("old", ChangeSideJson(change.before))
                  .Set("new", ChangeSideJson(change.after))
                  .Set("differences", DifferencesJson(change.differences))
                  .SetText("advice", AdviceText(change, rules))
                  .SetText("fails", ObjectionName(change.objection))
                  .Take();
  // Every change has this key.
  json["ratio"] = change.joint ? Json(change.joint->ratio.value) : Json();
  return json;
}

}  // namespace

std::string ChangesJson(const Changes& changes) {
  Json list = Json::array();
  for (const Change& change : changes.list)
    list.push_back(ChangeJson(change, changes.rules));
  const GateRules& rules = changes.rules;
  return JsonText(JsonObject()
                      .Set("old", RunJson(changes.old_run).Take())
                      .Set("new", RunJson(changes.new_run).Take())
                      .Set("paired", changes.paired)
                      .SetIf(rules.fail_above.has_value(), "fail_above",
                             rules.fail_above.value_or(0))
                      .Set("strict", rules.strict)
                      .Set("margin", rules.margin())
                      .Set("comparisons", changes.comparisons)
                      .Set("unreachable", changes.unreachable)
                      .Set("passed", changes.outcome == GateOutcome::kPassed)
                      .Set("changes", std::move(list))
                      .Take());
}

std::string HistoryJson(const std::vector<CaseHistory>& histories) {
  Json list = Json::array();
  for (const CaseHistory& history : histories)
    list.push_back(CaseHistoryJson(history));
  return JsonText({{"history", std::move(list)}});
}

}  // namespace boardbench
