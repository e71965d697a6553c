#include "reports/render/document/gate_json.h"

#include <string_view>

#include "common/json/writer.h"
#include "reports/analysis/gate/history.h"
#include "reports/render/document/parts.h"
#include "reports/wording/change_text.h"
#include "reports/wording/gate_text.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/wording.h"

namespace boardbench::document {
namespace {

void SetInterval(const stats::Estimate& estimate, const char* low,
                 const char* high, json::JsonWriter& json) {
  if (!estimate.interval) return;
  json.Set(low, estimate.interval->low).Set(high, estimate.interval->high);
}

void SetDifferences(const std::vector<model::Difference>& differences,
                    json::JsonWriter& json) {
  json.Each("differences", differences, [&](const model::Difference& one) {
    json.Set("name", one.name).Set("from", one.from).Set("to", one.to);
  });
}

void SetOccasion(const model::Occasion& run, json::JsonWriter& json) {
  json.Set("run_id", run.run_id)
      .Set("started_unix_s", run.started_unix_s)
      .SetAny("label", run.label)
      .SetAny("git_commit", run.git_commit)
      .SetIf(!run.git_commit.empty(), "git_dirty", run.git_dirty);
}

void SetChangePoints(const char* key, const model::CaseHistory& history,
                     json::JsonWriter& json) {
  json.Each(key, history.change_points, [&](const model::ChangePoint& change) {
    SetOccasion(*history.points[change.point].observation.occasion, json);
    json.Set("ratio", change.ratio)
        .Set("provisional", change.provisional)
        .Set("reference_ratio", change.reference_ratio);
    SetDifferences(change.differences, json);
  });
}

void SetCaseHistory(const model::CaseHistory& history, json::JsonWriter& json) {
  json.Set("device", history.key.device)
      .Set("label", history.label)
      .Set("case_id", history.key.case_id);
  json.Each("runs", history.points, [&](const model::HistoryPoint& point) {
    const model::Observation& seen = point.observation;
    SetOccasion(*seen.occasion, json);
    json.Set("status", wording::StatusName(seen.status));
    if (seen.time) {
      json.Set("median_s", seen.time->value);
      SetInterval(*seen.time, "ci_low_s", "ci_high_s", json);
    }
    json.Set("max_streams", seen.max_streams);
    if (seen.time && seen.language) {
      json.Set("decode_tokens_per_s", 1 / seen.time->value)
          .Set("peak_memory_bytes", seen.language->memory_bytes);
      if (const auto& first = seen.language->ttft_s)
        json.Set("ttft_s", first->value);
    }
    if (seen.reference) json.Set("reference_kernel_s", seen.reference->value);
    SetDifferences(point.differences, json);
  });
  SetChangePoints("change_points", history, json);
  if (gate::IsOfTokens(history))
    SetChangePoints("ttft_change_points", gate::FirstTokenHistory(history),
                    json);
}

void SetSide(const model::Side& side, json::JsonWriter& json) {
  json.Set("status", wording::SideStatusName(side))
      .SetAny("reason", wording::ReasonText(side.reason));
  if (side.time) json.Set("median_s", side.time->value);
  if (side.time && side.of_tokens)
    json.Set("decode_tokens_per_s", 1 / side.time->value);
}

const char* ObjectionName(model::Objection objection) {
  switch (objection) {
    case model::Objection::kRegression:
      return "regression";
    case model::Objection::kUndecided:
      return "undecided";
    case model::Objection::kNotSurelyFine:
      return "inconclusive";
    case model::Objection::kBroken:
      return "broken";
    case model::Objection::kUnreachable:
      return "unreachable";
    case model::Objection::kNone:
      break;
  }
  return "";
}

void SetFigure(const model::FigureChange& figure, json::JsonWriter& json) {
  json.Set("name", wording::FigureName(figure))
      .SetAny("unit", figure.unit)
      .Set("old", figure.before)
      .Set("new", figure.after)
      .Set("verdict", wording::FigureVerdictName(figure.verdict));
  if (figure.answer != stats::Answer::kOpen)
    json.Set("past_limit", figure.answer == stats::Answer::kPast);
  if (figure.worse) {
    json.Set("worse", figure.worse->value);
    SetInterval(*figure.worse, "worse_low", "worse_high", json);
  }
  if (figure.fall) {
    json.Set("fall", figure.fall->value);
    SetInterval(*figure.fall, "fall_low", "fall_high", json);
  }
  if (figure.flips)
    json.Set("inputs", figure.flips->inputs)
        .Set("lost", figure.flips->lost)
        .Set("gained", figure.flips->gained);
}

void SetShift(const model::Shift& shift, json::JsonWriter& json) {
  using Basis = model::Shift::Basis;
  SetInterval(shift.ratio, "ratio_low", "ratio_high", json);
  json.SetIf(shift.ratio.interval.has_value(), "ratio_of",
             shift.basis == Basis::kMedians      ? "medians"
             : shift.basis == Basis::kCalmRounds ? "ends"
                                                 : "cpu");
  if (shift.cpu) json.Set("cpu_ratio", shift.cpu->value);
  if (shift.spread)
    json.Set("run_spread", shift.spread->sigma)
        .Set("history_steps", shift.spread->steps);
}

void SetChange(const model::Change& change, const model::GateRules& rules,
               json::JsonWriter& json) {
  json.Set("device", change.device)
      .Set("name", change.name)
      .Set("label", change.label)
      .Set("case_id", change.case_id)
      .SetAny("against_case_id", change.against_case_id)
      .Set("verdict", wording::ChangeVerdictName(change.verdict));
  if (change.shift) SetShift(*change.shift, json);
  json.Set("reference_ratio", change.reference_ratio);
  json.Set("old", [&] { SetSide(change.before, json); });
  json.Set("new", [&] { SetSide(change.after, json); });
  SetDifferences(change.differences, json);
  json.Each("figures", change.figures, [&](const model::FigureChange& figure) {
    SetFigure(figure, json);
  });
  if (change.layers) {
    LayerGapShape().Write({}, *change.layers, json);
    json.Set("layers_sentence", wording::GapText(change.layers->summary));
  }
  json.SetAny("cause", wording::CauseText(change, rules))
      .Set("settle_s", wording::TimeToSettle(change))
      .SetAny("advice", wording::AdviceText(change, rules))
      .SetAny("fails", std::string_view(ObjectionName(change.objection)));
  // Every change has this key.
  json.Key("ratio");
  change.shift ? json.Add(change.shift->ratio.value) : json.Add(nullptr);
}

}  // namespace

std::string ChangesJson(const model::Changes& changes) {
  const model::GateRules& rules = changes.rules;
  return json::JsonText([&](json::JsonWriter& json) {
    json.Set("old", [&] { SetOccasion(changes.old_run, json); })
        .Set("new", [&] { SetOccasion(changes.new_run, json); })
        .Set("paired", changes.paired)
        .Set("fail_above", rules.fail_above)
        .Set("strict", rules.strict)
        .Set("margin", rules.margin())
        .Set("comparisons", changes.comparisons)
        .Set("unreachable", changes.unreachable)
        .Set("passed", changes.outcome == model::GateOutcome::kPassed)
        .Set("undecided", changes.outcome == model::GateOutcome::kUndecided)
        .Each("changes", changes.list, [&](const model::Change& change) {
          SetChange(change, rules, json);
        });
  });
}

std::string HistoryJson(const std::vector<model::CaseHistory>& histories) {
  return json::JsonText([&](json::JsonWriter& json) {
    json.Each("history", histories, [&](const model::CaseHistory& history) {
      SetCaseHistory(history, json);
    });
  });
}

}  // namespace boardbench::document
