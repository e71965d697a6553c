// results.json, as docs/results.md specifies it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/json.h"
#include "common/text.h"
#include "reports/formats.h"
#include "reports/formats/board_json.h"
#include "reports/formats/findings_json.h"
#include "reports/warnings.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

constexpr int kSchema = 1;

Json TimesJson(const google::protobuf::RepeatedField<double>& times) {
  Json::array_t list;
  list.reserve(times.size());
  for (const double time : times) {
    if (std::isfinite(time)) list.emplace_back(time);
  }
  return list;
}

Json DeviceJson(const ReportedDevice& device) {
  JsonObject object;
  object.Set("name", device.name)
      .SetText("address", device.address)
      .Set("tags", device.tags);
  if (device.facts) {
    object.Set("facts", MessageJson(*device.facts))
        .SetText("agent_version", device.agent_version)
        .Set("agent_restarts", device.agent_restarts)
        .Set("ailments", AilmentsJson(device.ailments));
  }
  return object.Take();
}

Json CaseJson(const ReportedCase& reported) {
  const v1::Case& spec = reported.spec;
  const v1::Settings& settings = spec.settings();
  const v1::Work& work = spec.work();
  const auto file_json = [](const v1::FileRef& file) {
    return JsonObject()
        .Set("sha256", file.sha256())
        .Set("size_bytes", file.size_bytes())
        .Take();
  };
  return JsonObject()
      .Set("case_id", spec.id())
      .Set("workload_version", spec.workload_version())
      .SetText("group", spec.group())
      .Set("files", MapJson(spec.files(), file_json))
      .Set("settings", JsonObject()
                           .Set("budget_s", settings.budget_s())
                           .Set("precision", settings.precision())
                           .Set("timeout_s", settings.timeout_s())
                           .Set("min_rounds", settings.min_rounds())
                           .Set("max_rounds", settings.max_rounds())
                           .SetIf(settings.energy(), "energy", true)
                           .SetIf(settings.has_cool_to_c(), "cool_to_c",
                                  settings.cool_to_c())
                           .SetIf(settings.has_duration_s(), "duration_s",
                                  settings.duration_s())
                           .Take())
      .Set("work", JsonObject()
                       .SetIf(work.flops() > 0, "flops", work.flops())
                       .SetIf(work.bytes() > 0, "bytes", work.bytes())
                       .Set("rates", MapJson(work.rates()))
                       .Take())
      .Take();
}

Json RoundJson(const v1::Round& round, double median_s) {
  return JsonObject()
      .Set("block", round.block())
      .Set("median_s", median_s)
      .Set("samples_s", TimesJson(round.samples_s()))
      .Set("warmup_s", TimesJson(round.warmup_s()))
      .Set("batch", std::max<uint64_t>(round.batch(), 1))
      .Set("phases_s", MapJson(round.phases_s()))
      .SetIf(round.has_inputs_s(), "inputs_s", round.inputs_s())
      .SetIf(round.charged_s() > 0, "charged_s", round.charged_s())
      .SetIf(round.has_sampling_at_s(), "sampling_at_s", round.sampling_at_s())
      .SetText("boot_id", round.boot_id())
      .SetIf(round.has_peak_memory_bytes(), "peak_memory_bytes",
             round.peak_memory_bytes())
      .SetText("input_digest", round.input_digest())
      .Set("verified", round.verified())
      .Set("metrics", MapJson(round.metrics()))
      .SetIf(!round.counters().empty(), "counters", MapJson(round.counters()))
      .Set("details", MapJson(round.details()))
      .SetIf(round.has_telemetry(), "telemetry", MessageJson(round.telemetry()))
      .Take();
}

void AddMeasurement(const Measurement& measured, JsonObject& object) {
  object.Set("median_s", measured.time.value);
  if (const auto& interval = measured.time.interval) {
    object.Set("ci_low_s", interval->low).Set("ci_high_s", interval->high);
  }
  JsonObject phases;
  for (const Phase& phase : measured.phases) {
    phases.Set(phase.name, phase.time.count());
  }
  object.Set("phases_s", phases.Take());
  if (measured.cold) object.Set("cold_s", measured.cold->count());
  if (measured.inputs) object.Set("inputs_s", measured.inputs->count());
  if (measured.peak_memory_bytes) {
    object.Set("peak_memory_bytes", *measured.peak_memory_bytes);
  }
  JsonObject metrics;
  for (const Metric& metric : measured.metrics) {
    metrics.Set(metric.name, metric.value);
  }
  object.Set("batch", measured.batch)
      .SetText("input_digest", measured.input_digest)
      .Set("verified", measured.verified)
      .Set("metrics", metrics.Take())
      .SetIf(!measured.counters.empty(), "counters", MapJson(measured.counters))
      .Set("details", MapJson(measured.details));
}

Json ResultJson(const Report& report, const Result& result) {
  const v1::Case& spec = report.CaseOf(result);
  JsonObject object;
  object.Set("device", result.device)
      .Set("name", spec.name())
      .Set("label", spec.label())
      .Set("case_id", spec.id())
      .Set("workload", spec.workload())
      .Set("backend", spec.backend())
      .Set("params", ParamsJson(spec.params()))
      .Set("status", StatusName(result.status))
      .SetText("reason", ValidUtf8(result.reason))
      .SetText("stop_reason", StopReasonName(result.stop_reason));
  if (result.measurement) {
    AddMeasurement(*result.measurement, object);
    AddBoardJson(report, result, object);
  }
  Json rounds;
  for (size_t i = 0; i < result.rounds.size(); ++i) {
    rounds.push_back(RoundJson(result.rounds[i], result.round_medians[i]));
  }
  return object.Set("rounds", std::move(rounds)).Take();
}

Json ComparisonJson(const Report& report, const char* kind,
                    const Result& result, const Comparison& comparison) {
  JsonObject object;
  object.Set("kind", kind)
      .Set("device", result.device)
      .Set("case_id", report.CaseOf(result).id());
  return AddComparison(report, comparison, object).Take();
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

// Everything but the findings and the results.
Json HeadJson(const Report& report) {
  Json devices = Json::array();
  for (const auto& device : report.devices) {
    devices.push_back(DeviceJson(device));
  }
  Json cases = Json::array();
  for (const auto& reported : report.cases) cases.push_back(CaseJson(reported));
  Json comparisons = Json::array();
  for (const Result& result : report.results) {
    if (const auto& comparison = result.against_fastest) {
      comparisons.push_back(
          ComparisonJson(report, "devices", result, *comparison));
    }
    if (const auto& comparison = result.against_group) {
      comparisons.push_back(
          ComparisonJson(report, "group", result, *comparison));
    }
  }
  Json warnings = Json::array();
  for (const Warning& warning : report.warnings) {
    warnings.push_back(WarningJson(report, warning));
  }
  return JsonObject()
      .Set("schema", kSchema)
      .Set("run_id", report.run_id)
      .Set("started_unix_s", report.started_unix_s)
      .SetIf(report.finished_unix_s.has_value(), "finished_unix_s",
             report.finished_unix_s.value_or(0))
      .SetText("coordinator_version", report.coordinator_version)
      .Set("suite", JsonObject()
                        .Set("name", report.suite_name)
                        .Set("text", report.suite_text)
                        .Take())
      // As text, because many readers of JSON round 64-bit integers.
      .Set("shuffle_seed", absl::StrCat(report.shuffle_seed))
      .Set("devices", std::move(devices))
      .Set("cases", std::move(cases))
      .Set("comparisons", std::move(comparisons))
      .Set("warnings", std::move(warnings))
      .Take();
}

// One line of ASCII, so that no character in it can steer a terminal.
std::string Compact(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace);
}

// A key to a line, and a line for each object in a list. The last line is left
// open, so that more keys can follow.
void AppendKeys(const Json& object, const std::string& indent,
                std::string& out) {
  const char* separator = "\n";
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    absl::StrAppend(&out, std::exchange(separator, ",\n"), indent, "\"", key,
                    "\": ");
    if (!value.is_array() || value.empty()) {
      out += Compact(value);
      continue;
    }
    const char* before = "[\n";
    for (const Json& item : value) {
      absl::StrAppend(&out, std::exchange(before, ",\n"), indent, "  ",
                      Compact(item));
    }
    absl::StrAppend(&out, "\n", indent, "]");
  }
}

// Findings and results are written one at a time, as a fleet's would make a
// large tree.
std::string RenderJson(const Report& report) {
  std::string out = "{";
  AppendKeys(HeadJson(report), "  ", out);
  out += ",\n  \"findings\": [";
  const char* separator = "\n    ";
  for (const Finding& finding : report.findings) {
    absl::StrAppend(&out, std::exchange(separator, ",\n    "),
                    Compact(FindingJson(report, finding)));
  }
  out += "\n  ],\n  \"results\": [";
  separator = "\n    {";
  for (const Result& result : report.results) {
    out += std::exchange(separator, ",\n    {");
    AppendKeys(ResultJson(report, result), "      ", out);
    out += "\n    }";
  }
  out += "\n  ]\n}\n";
  return out;
}

const bool kRegistered = RegisterFormat({"json", RenderJson});

}  // namespace
}  // namespace boardbench
