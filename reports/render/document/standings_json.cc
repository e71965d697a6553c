#include "reports/render/document/standings_json.h"

#include <optional>
#include <utility>
#include <vector>

#include "reports/analysis/compare/fairness.h"
#include "reports/render/document/findings_json.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

template <typename Item, typename Convert>
Json ListJson(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

Json CaseIds(const Report& report, const std::vector<size_t>& cases) {
  return ListJson(cases, [&](size_t i) { return report.cases[i].spec.id(); });
}

Json EstimateJson(const std::optional<Estimate>& estimate) {
  if (!estimate) return nullptr;
  JsonObject object;
  object.Set("value", estimate->value);
  if (const auto& interval = estimate->interval) {
    object.Set("ci_low", interval->low).Set("ci_high", interval->high);
  }
  return object.Take();
}

JsonObject& AddResultKey(const Report& report, size_t result,
                         JsonObject& object) {
  return object.Set("device", report.results[result].device)
      .Set("case_id", report.CaseAt(result).id());
}

Json AddFairness(const Fairness& fairness, JsonObject& object) {
  object.Set("fairness", FairnessName(fairness.kind))
      .Set("differences", fairness.differences);
  if (const auto& agreement = fairness.agreement) {
    object.Set("agreement",
               {{"same", agreement->same}, {"inputs", agreement->inputs}});
  }
  return object.Take();
}

Json PairJson(const Report& report, const JudgedPair& pair) {
  JsonObject object;
  AddResultKey(report, pair.result, object);
  if (pair.comparison) {
    AddComparison(report, *pair.comparison, object);
  } else {
    object.Set("baseline_device", report.results[pair.other].device)
        .Set("baseline_case_id", report.CaseAt(pair.other).id());
  }
  return AddFairness(pair.fairness, object);
}

Json PairsJson(const Report& report, const std::vector<JudgedPair>& pairs) {
  return ListJson(
      pairs, [&](const JudgedPair& pair) { return PairJson(report, pair); });
}

Json ScoreJson(const Report& report, const Score& score) {
  const auto ranked = [&](const DeviceScore& own) {
    return JsonObject()
        .Set("device", report.devices[own.device].name)
        .SetIf(own.place.has_value(), "place", own.place.value_or(0))
        .Set("time_s", EstimateJson(own.time))
        .Set("speed", EstimateJson(own.speed))
        .Set("verdict", VerdictName(own.verdict))
        .Set("speed_per_price", EstimateJson(own.value))
        .Take();
  };
  const auto unranked = [&](const UnscoredDevice& own) {
    return Json{{"device", report.devices[own.device].name},
                {"reason", own.reason}};
  };
  return JsonObject()
      .Set("reference_device", report.devices[score.reference].name)
      .Set("case_ids", CaseIds(report, score.cases))
      .Set("sentence", ScoreScopeText(report, score))
      .Set("ranked", ListJson(score.ranked, ranked))
      .Set("unranked", ListJson(score.unranked, unranked))
      .Take();
}

Json OddBoardJson(const Report& report, const OddBoard& odd) {
  const auto difference = [](const FactDifference& own) {
    return Json{{"fact", own.fact}, {"own", own.own}, {"usual", own.usual}};
  };
  return JsonObject()
      .Set("device", report.devices[odd.device].name)
      .Set("model", odd.model)
      .Set("boards", odd.boards)
      .Set("case_ids", CaseIds(report, odd.cases))
      .Set("ratio", EstimateJson(odd.ratio))
      .Set("differences", ListJson(odd.differences, difference))
      .Set("sentence", OddBoardText(report, odd))
      .Take();
}

}  // namespace

Json ComparisonJson(const Report& report, const char* kind, size_t result,
                    const Comparison& comparison) {
  JsonObject object;
  AddResultKey(report, result, object.Set("kind", kind));
  return AddFairness(JudgeFairness(report, result, comparison.baseline),
                     AddComparison(report, comparison, object));
}

Json TaskJson(const Report& report, const ReportedTask& task) {
  const auto ranking = [&](const TaskRanking& own) {
    JsonObject first;
    return JsonObject()
        .Set("work", own.work)
        .Set("first", AddResultKey(report, own.fastest, first).Take())
        .Set("rest", PairsJson(report, own.rest))
        .Take();
  };
  return JsonObject()
      .Set("name", task.name)
      .Set("case_ids", CaseIds(report, task.cases))
      .Set("rankings", ListJson(task.rankings, ranking))
      .Set("pairs", PairsJson(report, task.pairs))
      .Take();
}

Json FleetJson(const Report& report) {
  const FleetSummary& fleet = report.fleet;
  if (!fleet.baseline) return nullptr;
  const auto odd = [&](const OddBoard& own) {
    return OddBoardJson(report, own);
  };
  return JsonObject()
      .Set("baseline_device", report.devices[*fleet.baseline].name)
      .Set("answer", fleet.answer)
      .Set("score", fleet.score ? ScoreJson(report, *fleet.score) : Json())
      .Set("odd_boards", ListJson(fleet.odd_boards, odd))
      .Take();
}

}  // namespace boardbench
