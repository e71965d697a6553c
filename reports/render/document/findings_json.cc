#include "reports/render/document/findings_json.h"

#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/explain/gpu_pair.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

// Sizes and counts are integers where they are whole.
Json Number(std::optional<double> value) {
  if (!value) return nullptr;
  const bool whole = std::abs(*value) < 0x1p53 && *value == std::floor(*value);
  return whole ? Json(static_cast<int64_t>(*value)) : Json(*value);
}

Json OptionalJson(const Report& report,
                  const std::optional<Comparison>& comparison) {
  JsonObject object;
  return comparison ? AddComparison(report, *comparison, object).Take()
                    : Json();
}

void AddFigures(const Report& report, const Bound& bound, JsonObject& object) {
  Json parts;
  for (const Part& part : bound.parts) {
    parts.push_back(JsonObject()
                        .Set("cause", CauseName(part.cause))
                        .Set("time_s", part.time.count())
                        .Set("share", part.time / bound.total)
                        .SetIf(part.count > 0, "count", Number(part.count))
                        .SetIf(part.bytes > 0, "bytes", Number(part.bytes))
                        .Take());
  }
  object.Set("timing", bound.timing == Timing::kSteady ? "steady" : "one_off")
      .Set("total_s", bound.total.count())
      .Set("cause", CauseName(bound.cause()))
      .Set("share", bound.share())
      .Set("parts", std::move(parts));
  if (const auto& limit = bound.limit) {
    object.Set("limit",
               JsonObject()
                   .Set("of", CauseName(limit->of))
                   .Set("probe_case_id", report.CaseAt(limit->probe).id())
                   .Set("reached_per_s", limit->reached_per_s)
                   .Set("limit_per_s", limit->limit_per_s)
                   .Set("fraction", limit->fraction())
                   .Take());
  }
  Json doubts = Json::array();
  for (const Doubt doubt : bound.doubts) doubts.push_back(DoubtName(doubt));
  object.Set("rival", OptionalJson(report, bound.rival))
      .Set("cure", OptionalJson(report, bound.cure))
      .Set("pinned_gain", Number(bound.pinned_gain))
      .Set("doubts", std::move(doubts))
      .SetIf(!bound.missing_probes.empty(), "missing_probes",
             bound.missing_probes);
}

Json RaceJson(const Report& report, const Race& race) {
  const std::vector<Lead>& leads = race.leads;
  Json brackets = Json::array();
  for (size_t i = 1; i < leads.size(); ++i) {
    brackets.push_back(JsonObject()
                           .Set("low", Number(leads[i - 1].to))
                           .Set("high", Number(leads[i].from))
                           .Set("becomes", VerdictName(leads[i].verdict))
                           .Take());
  }
  Json points;
  for (const RacePoint& point : race.points) {
    JsonObject object;
    object.Set("size", Number(point.size))
        .Set("case_id", report.CaseAt(point.result).id());
    points.push_back(AddComparison(report, point.comparison, object).Take());
  }
  return JsonObject()
      .Set("outcome", leads.empty()       ? "undecided"
                      : leads.size() == 1 ? "none"
                      : leads.size() == 2 ? "crosses"
                                          : "alternates")
      .Set("brackets", std::move(brackets))
      .Set("points", std::move(points))
      .Take();
}

void AddFigures(const Report& report, const Crossover& crossover,
                JsonObject& object) {
  object.Set("param", report.sweeps[crossover.sweep].param)
      .Set("steady", RaceJson(report, crossover.steady));
  if (crossover.with_transfers) {
    object.Set("with_transfers", RaceJson(report, *crossover.with_transfers));
  }
}

Json RepaymentJson(const Repayment& repayment) {
  return JsonObject()
      .Set("outcome", repayment.runs                          ? "repaid"
                      : repayment.verdict == Verdict::kSlower ? "never"
                                                              : "undecided")
      .Set("saving_s", repayment.saving.count())
      .Set("runs", Number(repayment.runs))
      .Set("runs_low", Number(repayment.fewest))
      .Set("runs_high", Number(repayment.most))
      .Take();
}

void AddFigures(const Report& report, const BreakEven& pair,
                JsonObject& object) {
  object.Set("baseline_device", report.results[pair.baseline].device)
      .Set("baseline_case_id", report.CaseAt(pair.baseline).id())
      .Set("delay_s", pair.delay.count())
      .Set("steady", RepaymentJson(pair.steady));
  if (pair.with_transfers) {
    object.Set("with_transfers", RepaymentJson(*pair.with_transfers));
  }
}

Json SideJson(const ScriptSide& side) {
  return JsonObject()
      .Set("time_s", side.time.count())
      .Set("outside_s", side.outside ? Json(side.outside->count()) : Json())
      .Set("gpu_load", side.gpu_load ? Json(*side.gpu_load) : Json())
      .Take();
}

void AddFigures(const Report& report, const GpuPair& pair, JsonObject& object) {
  const auto probe = [&](const std::optional<ProbedTime>& probed) {
    return probed ? JsonObject()
                        .Set("probe_case_id", report.CaseAt(probed->probe).id())
                        .Set("time_s", probed->time.count())
                        .Take()
                  : Json();
  };
  AddComparison(report, pair.comparison, object)
      .Set("with_gpu", SideJson(pair.gpu))
      .Set("without_gpu", SideJson(pair.cpu))
      .Set("gpu_use", GpuUseName(pair.use))
      .Set("start_up", probe(pair.start_up))
      .Set("launch", probe(pair.launch))
      .Set("awaited_launch", probe(pair.awaited_launch));
  if (pair.likely_cause) {
    object.Set("likely_cause", CauseName(*pair.likely_cause))
        .Set("inferred", true);
  }
}

// In the order of Finding::figures.
constexpr const char* kKinds[] = {"bound", "crossover", "break_even",
                                  "cpu_vs_gpu"};
static_assert(std::size(kKinds) ==
              std::variant_size_v<decltype(Finding::figures)>);

}  // namespace

Json FindingJson(const Report& report, const Finding& finding) {
  const size_t subject = SubjectOf(finding);
  const FindingText text = TextOf(report, finding);
  JsonObject object;
  object.Set("kind", kKinds[finding.figures.index()])
      .Set("device", report.results[subject].device)
      .Set("case_id", report.CaseAt(subject).id())
      .Set("headline", finding.headline)
      .SetIf(finding.headline, "alike", finding.alike)
      .Set("sentence", absl::StrCat(text.subject, ": ", text.body));
  std::visit([&](const auto& figures) { AddFigures(report, figures, object); },
             finding.figures);
  return object.Take();
}

JsonObject& AddComparison(const Report& report, const Comparison& comparison,
                          JsonObject& object) {
  object.Set("baseline_device", report.results[comparison.baseline].device)
      .Set("baseline_case_id", report.CaseAt(comparison.baseline).id())
      .Set("ratio", comparison.ratio.value);
  if (const auto& interval = comparison.ratio.interval) {
    object.Set("ci_low", interval->low).Set("ci_high", interval->high);
  }
  return object.Set("verdict", VerdictName(comparison.verdict));
}

}  // namespace boardbench
