#include "reports/render/document/standings_json.h"

#include <optional>
#include <vector>

#include "reports/analysis/compare/fairness.h"
#include "reports/render/document/figures_json.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

void SetCaseIds(const Report& report, const std::vector<size_t>& cases,
                JsonWriter& json) {
  json.List("case_ids", [&] {
    for (const size_t i : cases) json.Add(report.cases[i].spec.id());
  });
}

void SetEstimate(const char* key, const std::optional<Estimate>& estimate,
                 JsonWriter& json) {
  json.SetIf(estimate.has_value(), key, [&] {
    json.Set("value", estimate->value);
    SetInterval(*estimate, "ci_low", "ci_high", json);
  });
}

void SetFairness(const Fairness& fairness, JsonWriter& json) {
  const auto& agreement = fairness.agreement;
  json.Set("fairness", FairnessName(fairness.kind))
      .Set("differences", DifferenceTexts(fairness));
  json.SetIf(agreement.has_value(), "agreement", [&] {
    json.Set("same", agreement->same).Set("inputs", agreement->inputs);
  });
}

void SetTask(const Report& report, const ReportedTask& task, JsonWriter& json) {
  const auto set_pair = [&](const JudgedPair& pair) {
    SetResultKey(report, pair.result, json);
    if (pair.comparison) {
      SetComparison(report, *pair.comparison, json);
    } else {
      SetBaseline(report, pair.other, json);
    }
    SetFairness(pair.fairness, json);
  };
  json.Set("name", task.name);
  SetCaseIds(report, task.cases, json);
  json.Each("rankings", task.rankings, [&](const TaskRanking& ranking) {
    json.Set("work", ranking.work)
        .Set("first", [&] { SetResultKey(report, ranking.fastest, json); })
        .Each("rest", ranking.rest, set_pair);
  });
  json.Each("pairs", task.pairs, set_pair);
}

void SetScore(const Report& report, const Score& score, JsonWriter& json) {
  json.Set("reference_device", report.devices[score.reference].name);
  SetCaseIds(report, score.cases, json);
  json.Set("sentence", ScoreScopeText(report, score));
  json.Each("ranked", score.ranked, [&](const DeviceScore& own) {
    json.Set("device", report.devices[own.device].name).Set("place", own.place);
    SetEstimate("time_s", own.time, json);
    SetEstimate("speed", own.speed, json);
    json.Set("verdict", VerdictName(own.verdict));
    SetEstimate("speed_per_price", own.value, json);
  });
  json.Each("unranked", score.unranked, [&](const UnscoredDevice& own) {
    json.Set("device", report.devices[own.device].name)
        .Set("reason", UnscoredText(own));
  });
}

void SetOddBoard(const Report& report, const OddBoard& odd, JsonWriter& json) {
  json.Set("device", report.devices[odd.device].name)
      .Set("model", odd.model)
      .Set("boards", odd.boards);
  SetCaseIds(report, odd.cases, json);
  SetEstimate("ratio", odd.ratio, json);
  json.Each("differences", odd.differences, [&](const FactDifference& own) {
    json.Set("fact", own.fact).Set("own", own.own).Set("usual", own.usual);
  });
  json.Set("sentence", OddBoardText(report, odd));
}

}  // namespace

void AddComparisons(const Report& report, size_t result, JsonWriter& json) {
  const auto add = [&](const char* kind,
                       const std::optional<Comparison>& comparison) {
    if (!comparison) return;
    json.Add([&] {
      json.Set("kind", kind);
      SetResultKey(report, result, json);
      SetComparison(report, *comparison, json);
      SetFairness(JudgeFairness(report, result, comparison->baseline), json);
    });
  };
  add("devices", report.results[result].against_fastest);
  add("group", report.results[result].against_group);
}

void SetStandings(const Report& report, JsonWriter& json) {
  const FleetSummary& fleet = report.fleet;
  json.SetIf(fleet.baseline.has_value(), "fleet", [&] {
    json.Set("baseline_device", report.devices[*fleet.baseline].name)
        .Set("answer", AnswerSentences(report))
        .SetIf(fleet.score.has_value(), "score",
               [&] { SetScore(report, *fleet.score, json); })
        .Each("odd_boards", fleet.odd_boards,
              [&](const OddBoard& odd) { SetOddBoard(report, odd, json); });
  });
  json.Each("tasks", report.tasks,
            [&](const ReportedTask& task) { SetTask(report, task, json); });
}

}  // namespace boardbench
