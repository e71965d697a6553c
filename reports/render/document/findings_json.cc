#include "reports/render/document/findings_json.h"

#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>

#include "absl/strings/str_cat.h"
#include "reports/analysis/explain/explain.h"
#include "reports/render/document/figures_json.h"
#include "reports/wording/gpu_pair_text.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

// Sizes and counts are integers where they are whole.
void SetAmount(const char* key, std::optional<double> value, JsonWriter& json) {
  if (value && std::abs(*value) < 0x1p53 && *value == std::floor(*value)) {
    json.Set(key, static_cast<int64_t>(*value));
  } else {
    json.Set(key, value);
  }
}

void SetFigures(const Report& report, const Bound& bound, JsonWriter& json) {
  json.Set("timing", bound.timing == Timing::kSteady ? "steady" : "one_off")
      .Set("total_s", bound.total)
      .Set("cause", CauseName(bound.cause()))
      .Set("share", bound.share());
  json.Each("parts", bound.parts, [&](const Part& part) {
    json.Set("cause", CauseName(part.cause))
        .Set("time_s", part.time)
        .Set("share", part.time / bound.total);
    if (part.count > 0) SetAmount("count", part.count, json);
    if (part.bytes > 0) SetAmount("bytes", part.bytes, json);
  });
  json.SetIf(bound.limit.has_value(), "limit", [&] {
    json.Set("of", CauseName(bound.limit->of))
        .Set("probe_case_id", report.CaseAt(bound.limit->probe).id())
        .Set("reached_per_s", bound.limit->reached_per_s)
        .Set("limit_per_s", bound.limit->limit_per_s)
        .Set("fraction", bound.limit->fraction());
  });
  SetComparison(report, "rival", bound.rival, json);
  SetComparison(report, "cure", bound.cure, json);
  SetAmount("pinned_gain", bound.pinned_gain, json);
  json.List("doubts", [&] {
    for (const Doubt doubt : bound.doubts) json.Add(DoubtName(doubt));
  });
  json.SetAny("missing_probes", bound.missing_probes);
}

void SetRace(const Report& report, const Race& race, JsonWriter& json) {
  const std::vector<Lead>& leads = race.leads;
  json.Set("outcome", leads.empty()       ? "undecided"
                      : leads.size() == 1 ? "none"
                      : leads.size() == 2 ? "crosses"
                                          : "alternates");
  json.List("brackets", [&] {
    for (size_t i = 1; i < leads.size(); ++i) {
      json.Add([&] {
        SetAmount("low", leads[i - 1].to, json);
        SetAmount("high", leads[i].from, json);
        json.Set("becomes", VerdictName(leads[i].verdict));
      });
    }
  });
  json.Each("points", race.points, [&](const RacePoint& point) {
    SetAmount("size", point.size, json);
    json.Set("case_id", report.CaseAt(point.result).id());
    SetComparison(report, point.comparison, json);
  });
}

void SetFigures(const Report& report, const Crossover& crossover,
                JsonWriter& json) {
  json.Set("param", report.sweeps[crossover.sweep].param)
      .Set("steady", [&] { SetRace(report, crossover.steady, json); })
      .SetIf(crossover.with_transfers.has_value(), "with_transfers",
             [&] { SetRace(report, *crossover.with_transfers, json); });
}

void SetRepayment(const Repayment& repayment, JsonWriter& json) {
  json.Set("outcome", repayment.runs                          ? "repaid"
                      : repayment.verdict == Verdict::kSlower ? "never"
                                                              : "undecided")
      .Set("saving_s", repayment.saving);
  SetAmount("runs", repayment.runs, json);
  SetAmount("runs_low", repayment.fewest, json);
  SetAmount("runs_high", repayment.most, json);
}

void SetFigures(const Report& report, const BreakEven& pair, JsonWriter& json) {
  SetBaseline(report, pair.baseline, json);
  json.Set("delay_s", pair.delay)
      .Set("steady", [&] { SetRepayment(pair.steady, json); })
      .SetIf(pair.with_transfers.has_value(), "with_transfers",
             [&] { SetRepayment(*pair.with_transfers, json); });
}

void SetFigures(const Report& report, const GpuPair& pair, JsonWriter& json) {
  const auto set_side = [&](const char* key, const ScriptSide& side) {
    json.Set(key, [&] {
      json.Set("time_s", side.time)
          .Set("outside_s", side.outside)
          .Set("gpu_load", side.gpu_load);
    });
  };
  const auto set_probe = [&](const char* key,
                             const std::optional<ProbedTime>& probed) {
    json.SetIf(probed.has_value(), key, [&] {
      json.Set("probe_case_id", report.CaseAt(probed->probe).id())
          .Set("time_s", probed->time);
    });
  };
  SetComparison(report, pair.comparison, json);
  set_side("with_gpu", pair.gpu);
  set_side("without_gpu", pair.cpu);
  json.Set("gpu_use", GpuUseName(pair.use));
  set_probe("start_up", pair.start_up);
  set_probe("launch", pair.launch);
  set_probe("awaited_launch", pair.awaited_launch);
  if (pair.likely_cause)
    json.Set("likely_cause", CauseName(*pair.likely_cause))
        .Set("inferred", true);
}

// In the order of Finding::figures.
constexpr const char* kKinds[] = {"bound", "crossover", "break_even",
                                  "cpu_vs_gpu"};
static_assert(std::size(kKinds) ==
              std::variant_size_v<decltype(Finding::figures)>);

}  // namespace

void SetFinding(const Report& report, const Finding& finding,
                JsonWriter& json) {
  const FindingText text = TextOf(report, finding);
  json.Set("kind", kKinds[finding.figures.index()]);
  SetResultKey(report, SubjectOf(finding), json);
  json.Set("headline", finding.headline)
      .SetIf(finding.headline, "alike", finding.alike)
      .Set("sentence", absl::StrCat(text.subject, ": ", text.body));
  std::visit([&](const auto& figures) { SetFigures(report, figures, json); },
             finding.figures);
}

}  // namespace boardbench
