// results.json, as docs/reference/results.md specifies it.
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "common/json/json.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/model_figures.h"
#include "reports/analysis/warnings.h"
#include "reports/render/by_device.h"
#include "reports/render/document/board_json.h"
#include "reports/render/document/findings_json.h"
#include "reports/render/document/json_text.h"
#include "reports/render/document/results_schema.h"
#include "reports/render/document/run_json.h"
#include "reports/render/document/standings_json.h"
#include "reports/render/formats.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

constexpr char kItemSeparator[] = ",\n    ";

Json OrNull(std::optional<Seconds> time) {
  return time ? Json(time->count()) : Json();
}

void AddMeasurement(const Measurement& measured, JsonObject& object) {
  object.Set("median_s", measured.time.value);
  if (const auto& interval = measured.time.interval) {
    object.Set("ci_low_s", interval->low).Set("ci_high_s", interval->high);
  }
  for (const Percentile& percentile : measured.percentiles) {
    object.Set(absl::StrCat("p", percentile.percent, "_s"),
               percentile.time.count());
  }
  JsonObject phases;
  for (const Phase& phase : measured.phases) {
    phases.Set(phase.name, phase.time.count());
  }
  JsonObject metrics;
  Json described = Json::object();
  for (const Metric& metric : measured.metrics) {
    metrics.Set(metric.name, metric.value);
    if (metric.unit.empty() && metric.better.empty()) continue;
    described[metric.name] = JsonObject()
                                 .SetText("unit", metric.unit)
                                 .SetText("better", metric.better)
                                 .Take();
  }
  object.Set("phases_s", phases.Take())
      .Set("cold_s", OrNull(measured.cold))
      .Set("inputs_s", OrNull(measured.inputs))
      .SetIf(measured.peak_memory_bytes.has_value(), "peak_memory_bytes",
             measured.peak_memory_bytes.value_or(0))
      .Set("batch", measured.batch)
      .SetText("input_digest", measured.input_digest)
      .Set("verified", measured.verified)
      .Set("metrics", metrics.Take())
      .SetIf(!described.empty(), "metric_info", described)
      .SetIf(!measured.counters.empty(), "counters", MapJson(measured.counters))
      .Set("details", MapJson(measured.details))
      .SetIf(!measured.caveats.empty(), "caveats", MapJson(measured.caveats));
}

void AddModel(const v1::Case& spec, const Measurement& measured,
              JsonObject& object) {
  const std::optional<double> throughput = Throughput(measured);
  const std::optional<double> accuracy = AccuracyOf(measured);
  object.SetText("precision", PrecisionOf(spec))
      .Set("load_s", OrNull(LoadTime(measured)))
      .Set("first_s", OrNull(FirstTime(measured)))
      .SetIf(throughput.has_value(), "throughput_per_s", throughput.value_or(0))
      .SetIf(accuracy.has_value(), "accuracy", accuracy.value_or(0));
}

// All but the rounds.
Json ResultJson(const Report& report, size_t index) {
  const Result& result = report.results[index];
  const v1::Case& spec = report.CaseOf(result);
  JsonObject object;
  AddCaseIdentity(spec, object.Set("device", result.device))
      .Set("status", StatusName(result.status))
      .SetText("reason", ValidUtf8(result.reason))
      .SetText("stop_reason", StopReasonName(result.stop_reason));
  Json outputs = Json::array();
  for (const v1::OutputFile& file : result.outputs)
    outputs.push_back(
        {{"name", file.name()}, {"size_bytes", file.size_bytes()}});
  object.SetIf(!outputs.empty(), "outputs", outputs);
  if (!result.measurement) return object.Take();
  AddMeasurement(*result.measurement, object);
  if (spec.has_task()) AddModel(spec, *result.measurement, object);
  AddBoardJson(report, result, object);
  if (const auto& comparison = report.fleet.against_baseline[index]) {
    JsonObject ratio;
    object.Set("against_baseline",
               AddComparison(report, *comparison, ratio).Take());
  }
  const auto per_price = WorkPerPrice(report, index);
  return object.SetIf(!per_price.empty(), "per_price", MapJson(per_price))
      .Take();
}

void AppendResultJson(const Report& report, size_t index, std::string& out) {
  absl::StrAppend(&out, kItemSeparator, "{");
  AppendJsonKeys(ResultJson(report, index), "      ", out);
  const Result& result = report.results[index];
  const auto rounds = result.rounds.Borrow();
  for (size_t i = 0; i < rounds->size(); ++i) {
    out += i == 0 ? ",\n      \"rounds\": [\n        " : ",\n        ";
    AppendRoundJson((*rounds)[i], result.round_medians[i], out);
  }
  out += rounds->empty() ? "\n    }" : "\n      ]\n    }";
}

void AppendComparisons(const Report& report, size_t index, std::string& out) {
  const auto append = [&](const char* kind, const auto& comparison) {
    if (!comparison) return;
    absl::StrAppend(
        &out, kItemSeparator,
        CompactJson(ComparisonJson(report, kind, index, *comparison)));
  };
  append("devices", report.results[index].against_fastest);
  append("group", report.results[index].against_group);
}

Json WarningJson(const Report& report, const Warning& warning) {
  const WarningText text = TextOf(warning.kind);
  JsonObject object;
  object.Set("kind", text.name).Set("device", warning.device);
  if (warning.case_index) {
    object.Set("case_id", report.cases[*warning.case_index].spec.id());
  }
  return object.SetText("detail", warning.detail)
      .Set("message", absl::StrCat(text.title, ". ", text.advice))
      .Take();
}

// A fleet's lists would make a large tree, so each is written as it is made.
class ListWriter {
 public:
  ListWriter(const Report& report, const Sink& sink)
      : report_(report), sink_(sink) {}

  template <typename Item>
  void Each(const char* key, const std::vector<Item>& items,
            Json (*convert)(const Report&, const Item&)) const {
    sink_(absl::StrCat(",\n  \"", key, "\": ["));
    const char* separator = kItemSeparator + 1;
    for (const Item& item : items) {
      sink_(std::exchange(separator, kItemSeparator));
      sink_(CompactJson(convert(report_, item)));
    }
    sink_("\n  ]");
  }

  void EachResult(const char* key, bool needs_rounds,
                  void (*append)(const Report&, size_t, std::string&)) const {
    sink_(absl::StrCat(",\n  \"", key, "\": ["));
    WriteByDevice(
        report_, needs_rounds, ",",
        [&](size_t index, std::string& out) { append(report_, index, out); },
        sink_);
    sink_("\n  ]");
  }

 private:
  const Report& report_;
  const Sink& sink_;
};

void WriteJson(const Report& report, const Sink& sink) {
  JsonObject head;
  AddRunJson(report, head.Set("schema", kResultsSchema));
  std::string text = "{";
  AppendJsonKeys(head.Set("fleet", FleetJson(report)).Take(), "  ", text);
  sink(text);
  const ListWriter lists(report, sink);
  lists.Each("tasks", report.tasks, TaskJson);
  lists.EachResult("comparisons", /*needs_rounds=*/false, AppendComparisons);
  lists.Each("warnings", report.warnings, WarningJson);
  lists.Each("findings", report.findings, FindingJson);
  lists.EachResult("results", /*needs_rounds=*/true, AppendResultJson);
  sink("\n}\n");
}

const bool kRegistered =
    RegisterFormat({"json", WriteJson,
                    R"re(\{\n  "schema": \d+,\n  "run_id": .*\n  \]\n\}\n)re"});

}  // namespace
}  // namespace boardbench
