#include "reports/render/document/result_json.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/document/figures_json.h"
#include "reports/render/document/round_json.h"
#include "reports/render/document/run_json.h"
#include "reports/wording/board_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

bool IsDescribed(const Metric& metric) {
  return !metric.unit.empty() || !metric.better.empty();
}

void SetMetrics(const std::vector<Metric>& metrics, JsonWriter& json) {
  json.Set("metrics", [&] {
    for (const Metric& metric : metrics) json.Set(metric.name, metric.value);
  });
  json.SetIf(std::ranges::any_of(metrics, IsDescribed), "metric_info", [&] {
    for (const Metric& metric : metrics) {
      json.SetIf(IsDescribed(metric), metric.name, [&] {
        json.SetAny("unit", metric.unit).SetAny("better", metric.better);
      });
    }
  });
}

void SetMeasurement(const Measurement& measured, JsonWriter& json) {
  json.Set("median_s", measured.time.value);
  SetInterval(measured.time, "ci_low_s", "ci_high_s", json);
  for (const Percentile& percentile : measured.percentiles) {
    json.Set(absl::StrCat("p", percentile.percent, "_s"), percentile.time);
  }
  json.Set("phases_s", [&] {
    for (const Phase& phase : measured.phases) json.Set(phase.name, phase.time);
  });
  json.Set("cold_s", measured.cold)
      .Set("inputs_s", measured.inputs)
      .Set("peak_memory_bytes", measured.peak_memory_bytes)
      .Set("batch", measured.batch)
      .SetAny("input_digest", measured.input_digest)
      .Set("verified", measured.verified);
  SetMetrics(measured.metrics, json);
  json.SetAny("counters", measured.counters)
      .Set("details", measured.details)
      .SetAny("caveats", measured.caveats);
}

void SetModel(const v1::Case& spec, const Measurement& measured,
              JsonWriter& json) {
  json.SetAny("precision", PrecisionOf(spec))
      .Set("load_s", LoadTime(measured))
      .Set("first_s", FirstTime(measured))
      .Set("throughput_per_s", Throughput(measured))
      .Set("accuracy", AccuracyOf(measured));
}

void SetBoard(const BoardState& board, JsonWriter& json) {
  json.Set("cpu_mhz", board.cpu_mhz)
      .Set("gpu_mhz", board.gpu_mhz)
      .Set("gpu_load", board.gpu_load)
      .Set("max_temp_c", board.max_temp_c);
  json.Set("marked_rounds", [&] {
    for (const auto& [kind, marked] : board.marks) {
      if (!v1::Mark::Kind_IsValid(kind)) continue;
      json.Set(absl::AsciiStrToLower(v1::Mark::Kind_Name(kind)), marked.rounds);
    }
  });
}

void SetEnergy(const Report& report, const Result& result, JsonWriter& json) {
  const BoardState& board = result.measurement->board;
  if (!board.energy) {
    json.Set("not_measured", EnergyMissingText(board));
    return;
  }
  const Energy& energy = *board.energy;
  json.Set("scope", energy.source.scope())
      .Set("rails", energy.source.rails())
      .Set("mean_w", energy.mean_w)
      .Set("idle_w", energy.idle_w)
      .Set("joules", energy.joules.value)
      .Set("joules_above_idle", energy.joules_above_idle);
  SetInterval(energy.joules, "ci_low_j", "ci_high_j", json);
  for (const auto& [name, value] :
       WorkPerWatt(report.CaseOf(result).work(), energy))
    json.Set(name, value);
  if (const auto& comparison = energy.against_least) {
    json.Set("baseline_device", report.results[comparison->baseline].device)
        .Set("ratio", comparison->ratio.value);
    SetInterval(comparison->ratio, "ratio_ci_low", "ratio_ci_high", json);
  }
}

void SetSustained(const Sustained& sustained, JsonWriter& json) {
  json.Set("length_s", sustained.length)
      .Set("window_s", sustained.window)
      .Set("first_s", sustained.first)
      .Set("last_s", sustained.last)
      .SetIf(sustained.throttling_known, "throttled",
             sustained.until_throttling.has_value())
      .Set("until_throttling_s", sustained.until_throttling);
}

}  // namespace

void SetResult(const Report& report, size_t index, JsonWriter& json) {
  const Result& result = report.results[index];
  const v1::Case& spec = report.CaseOf(result);
  json.Set("device", result.device);
  SetCaseIdentity(spec, json);
  json.Set("status", StatusName(result.status))
      .SetAny("reason", ReasonText(result.reason))
      .SetAny("stop_reason", StopReasonName(result.stop_reason));
  if (!result.outputs.empty()) {
    json.Each("outputs", result.outputs, [&](const v1::OutputFile& file) {
      json.Set("name", file.name()).Set("size_bytes", file.size_bytes());
    });
  }
  if (const auto& measured = result.measurement) {
    SetMeasurement(*measured, json);
    if (spec.has_task()) SetModel(spec, *measured, json);
    const BoardState& board = measured->board;
    json.Set("board", [&] { SetBoard(board, json); });
    json.Set("energy", [&] { SetEnergy(report, result, json); });
    json.SetIf(board.sustained.has_value(), "sustained",
               [&] { SetSustained(*board.sustained, json); });
    SetComparison(report, "against_baseline",
                  report.fleet.against_baseline[index], json);
    json.SetAny("per_price", WorkPerPrice(report, index));
  }
  if (result.rounds.empty()) return;
  const auto rounds = result.rounds.Borrow();
  auto median_s = result.round_medians.begin();
  json.Each("rounds", *rounds, [&](const v1::Round& round) {
    SetRound(round, *median_s++, json);
  });
}

}  // namespace boardbench
