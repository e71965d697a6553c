// The parts of results.json that rank and judge.
#include <string>

#include "reports/analysis/compare/fairness.h"
#include "reports/render/document/parts.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/language/answer.h"
#include "reports/wording/wording.h"

namespace boardbench::document {
namespace {

std::vector<std::string> CaseIds(const model::Report& report,
                                 const std::vector<size_t>& cases) {
  return Mapped(cases, [&](size_t i) { return report.cases[i].spec.id(); });
}

Note Verdicts() { return OneOf("faster slower tie inconclusive"); }

Shape<model::Comparison> VerdictShape() {
  return Shape<model::Comparison>()
      .Key("ratio", GET(it.ratio.value),
           {Required(), Positive(),
            "Time over the baseline's, so above 1 is slower."})
      .With(GET(it.ratio), IntervalShape("ci_low", "ci_high", {Positive()}))
      .Key("verdict", GET(wording::VerdictName(it.verdict)),
           {Required(), Verdicts(),
            "A tie's interval contains 1. Without an interval it is "
            "inconclusive."});
}

std::optional<double> ScoreIn(const model::Agreement& agreement,
                              std::string_view name) {
  for (const model::ModelScore& score : agreement.scores) {
    if (score.name == name) return score.value;
  }
  return std::nullopt;
}

Shape<model::Fairness> FairnessShape() {
  return Shape<model::Fairness>()
      .Key("fairness", GET(wording::FairnessName(it.kind)),
           {Required(), OneOf("identical_work same_task not_comparable")})
      .Key("differences", GET(wording::DifferenceTexts(it)),
           {Required(), "What decided the verdict comes first."})
      .Key("agreement", GET_IF(it.agreement, *it.agreement), AgreementShape());
}

constexpr char kPairRules[] = R"(
      "if": {"properties": {"fairness": {"const": "not_comparable"}}},
      "then": {"not": {"required": ["ratio"]}}, "else": {"required": ["ratio", "verdict"]})";

Shape<model::JudgedPair> PairShape() {
  return Shape<model::JudgedPair>(
             "pair",
             {"Only a pair that is comparable has a ratio.", Rule(kPairRules)})
      .With(GET(it.result), ResultKeyShape(), {Required()})
      .With(GET(it.other), BaselineShape(), {Required()})
      .With(GET_IF(it.comparison, *it.comparison), VerdictShape())
      .With(GET(it.fairness), FairnessShape(), {Required()});
}

Shape<model::TaskRanking> RankingShape() {
  return Shape<model::TaskRanking>(
             "ranking", {"Results that are all comparable with each other."})
      .Key("work", GET(it.work), {Required()})
      .Key("first", GET(it.fastest), ResultKeyShape(),
           {Required(), "The result with the lowest median."})
      .Key("rest", GET(it.rest), PairShape(),
           {Required(), "Each against the first, in order of time."});
}

Shape<model::DeviceScore> RankedShape() {
  return Shape<model::DeviceScore>("ranked")
      .Key("device", GET(report.devices[it.device].name), {Required()})
      .Key("place", GET(it.place), {Positive(), "Devices that tie share one."})
      .Key("time_s", GET(it.time), EstimateShape(),
           {Required(), "The geometric mean of its times."})
      .Key("speed", GET(it.speed), EstimateShape(),
           {Required(),
            "The reference's time over its own, so above 1 is faster."})
      .Key("verdict", GET(wording::VerdictName(it.verdict)),
           {Required(), Verdicts()})
      .Key("speed_per_price", GET_IF(it.value, *it.value), EstimateShape(),
           {"As a share of the best."});
}

Shape<model::Score> ScoreShape() {
  return Shape<model::Score>("score")
      .Key("reference_device", GET(report.devices[it.reference].name),
           {Required()})
      .Key("case_ids", GET(CaseIds(report, it.cases)),
           {Required(), "The verified cases that every ranked device ran."})
      .Key("sentence", GET(wording::ScoreScopeText(report, it)))
      .Key("ranked", GET(it.ranked), RankedShape(), {Required()})
      .Key("unranked", GET(it.unranked),
           Shape<model::UnscoredDevice>("unranked")
               .Key("device", GET(report.devices[it.device].name), {Required()})
               .Key("reason", GET(wording::UnscoredText(it)), {Required()}),
           {Required()});
}

Shape<model::OddBoard> OddBoardShape() {
  return Shape<model::OddBoard>("odd_board")
      .Key("device", GET(report.devices[it.device].name), {Required()})
      .Key("model", GET(it.model), {Required()})
      .Key("boards", GET(it.boards), {Required()})
      .Key("case_ids", GET(CaseIds(report, it.cases)), {Required()})
      .Key("ratio", GET_IF(it.ratio, *it.ratio), EstimateShape(),
           {"Its time over its model's median."})
      .Key("differences", GET(it.differences),
           Shape<model::FactDifference>("difference")
               .Key("fact", GET(it.fact), {Required()})
               .Key("own", GET(it.own), {Required()})
               .Key("usual", GET(it.usual), {Required()}),
           {Required()})
      .Key("sentence", GET(wording::OddBoardText(report, it)), {Required()});
}

}  // namespace

Shape<stats::Estimate> IntervalShape(const char* low, const char* high,
                                     Notes notes) {
  return Shape<stats::Estimate>()
      .Key(low, GET_IF(it.interval, it.interval->low), notes)
      .Key(high, GET_IF(it.interval, it.interval->high), notes);
}

Shape<model::Agreement> AgreementShape() {
  return Shape<model::Agreement>(
             "agreement",
             {"On how many inputs two models gave the same class, boxes or "
              "mask, and the scores of a detector or a segmenter with the "
              "more precise form's answers, else the baseline's, as labels."})
      .Key("same", GET(it.same), {Required()})
      .Key("inputs", GET(it.inputs), {Required()})
      .Key("map50_95", GET(ScoreIn(it, "map50_95")))
      .Key("map50", GET(ScoreIn(it, "map50")))
      .Key("mean_iou", GET(ScoreIn(it, "mean_iou")))
      .Key("overlap", GET(it.overlap),
           {"Of language models, whose inputs are places in a text: the mean "
            "probability that their guesses at the next token share."});
}

Shape<size_t> ResultKeyShape() {
  return Shape<size_t>("result_key")
      .Key("device", GET(report.results[it].device), {Required()})
      .Key("case_id", GET(report.CaseAt(it).id()), {Required()});
}

Shape<size_t> BaselineShape() {
  return Shape<size_t>()
      .Key("baseline_device", GET(report.results[it].device), {Required()})
      .Key("baseline_case_id", GET(report.CaseAt(it).id()), {Required()});
}

Shape<model::Comparison> RatioShape() {
  return Shape<model::Comparison>("ratio")
      .With(GET(it.baseline), BaselineShape(), {Required()})
      .With(GET(it), VerdictShape(), {Required()});
}

Shape<ListedComparison> ComparisonShape() {
  return Shape<ListedComparison>("comparison")
      .Key("kind", GET(it.kind),
           {Required(), OneOf("devices group"),
            "Against the fastest device, or against the old variant or the "
            "group's first case."})
      .With(GET(it.result), ResultKeyShape(), {Required()})
      .With(GET(it.comparison), RatioShape(), {Required()})
      .With(GET(compare::JudgeFairness(report, it.result,
                                       it.comparison.baseline)),
            FairnessShape());
}

Shape<model::ReportedTask> TaskShape() {
  return Shape<model::ReportedTask>("task")
      .Key("name", GET(it.name), {Required()})
      .Key("case_ids", GET(CaseIds(report, it.cases)), {Required()})
      .Key("rankings", GET(it.rankings), RankingShape(), {Required()})
      .Key("pairs", GET(it.pairs), PairShape(), {Required()});
}

Shape<stats::Estimate> EstimateShape() {
  return Shape<stats::Estimate>("estimate")
      .Key("value", GET(it.value), {Required()})
      .With(GET(it), IntervalShape("ci_low", "ci_high"));
}

Shape<model::FleetSummary> FleetShape() {
  return Shape<model::FleetSummary>("fleet", {"With two devices or more."})
      .Key("baseline_device", GET(report.devices[*it.baseline].name),
           {Required()})
      .Key("answer", GET(language::WholeAnswer(report)),
           {Required(), "Which device wins what, in sentences."})
      .Key("score", GET_IF(it.score, *it.score), ScoreShape())
      .Key("odd_boards", GET(it.odd_boards), OddBoardShape(), {Required()});
}

}  // namespace boardbench::document
