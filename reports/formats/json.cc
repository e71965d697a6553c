// results.json, as docs/results.md specifies it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/text.h"
#include "reports/formats.h"
#include "reports/warnings.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

// A JSON object in which what is unknown stays absent.
class Object {
 public:
  // Leaves out null and numbers that are not finite. `key` must be new.
  Object& Set(const std::string& key, Json value) {
    if (value.is_null()) return *this;
    if (value.is_number_float() && !std::isfinite(value.get<double>())) {
      return *this;
    }
    fields_.emplace_back(key, std::move(value));
    return *this;
  }
  Object& SetIf(bool known, const std::string& key, Json value) {
    return known ? Set(key, std::move(value)) : *this;
  }
  Object& SetText(const std::string& key, const std::string& text) {
    return SetIf(!text.empty(), key, text);
  }

  Json Take() {
    return Json::object_t(std::make_move_iterator(fields_.begin()),
                          std::make_move_iterator(fields_.end()));
  }

 private:
  std::vector<std::pair<std::string, Json>> fields_;
};

// Protobuf's maps have no fixed order, so this sorts them by key.
template <typename Map, typename Convert>
Json MapJson(const Map& map, Convert convert) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.push_back(&entry);
  std::sort(entries.begin(), entries.end(),
            [](const auto* a, const auto* b) { return a->first < b->first; });
  Object object;
  for (const auto* entry : entries) {
    object.Set(entry->first, convert(entry->second));
  }
  return object.Take();
}

template <typename Map>
Json MapJson(const Map& map) {
  return MapJson(map, [](const auto& value) { return Json(value); });
}

Json TimesJson(const google::protobuf::RepeatedField<double>& times) {
  Json::array_t list;
  list.reserve(times.size());
  for (const double time : times) {
    if (std::isfinite(time)) list.emplace_back(time);
  }
  return list;
}

// Null for what JSON cannot hold.
Json ParamJson(const google::protobuf::Value& value) {
  if (value.has_string_value()) return value.string_value();
  if (value.has_bool_value()) return value.bool_value();
  if (value.has_struct_value()) {
    return MapJson(value.struct_value().fields(), ParamJson);
  }
  if (value.has_list_value()) {
    Json list = Json::array();
    for (const auto& item : value.list_value().values()) {
      if (Json json = ParamJson(item); !json.is_null()) list.push_back(json);
    }
    return list;
  }
  const double number = value.number_value();
  if (!value.has_number_value() || !std::isfinite(number)) return nullptr;
  if (number == std::floor(number) && std::abs(number) < 1e18) {
    return static_cast<int64_t>(number);
  }
  return number;
}

Json FactsJson(const v1::DeviceFacts& facts) {
  return Object()
      .SetText("board", facts.board())
      .SetText("hostname", facts.hostname())
      .SetText("architecture", facts.architecture())
      .SetText("cpu", facts.cpu())
      .SetIf(facts.has_cpus_online(), "cpus_online", facts.cpus_online())
      .SetIf(facts.has_cpus_usable(), "cpus_usable", facts.cpus_usable())
      .SetIf(facts.has_memory_bytes(), "memory_bytes", facts.memory_bytes())
      .SetText("os", facts.os())
      .SetText("kernel", facts.kernel())
      .Take();
}

Json DeviceJson(const ReportedDevice& device) {
  Object object;
  object.Set("name", device.name)
      .SetText("address", device.address)
      .Set("tags", device.tags);
  if (device.facts) {
    object.Set("facts", FactsJson(*device.facts))
        .SetText("agent_version", device.agent_version)
        .Set("agent_restarts", device.agent_restarts);
  }
  return object.Take();
}

Json CaseJson(const ReportedCase& reported) {
  const v1::Case& spec = reported.spec;
  const v1::Settings& settings = spec.settings();
  const v1::Work& work = spec.work();
  const auto file_json = [](const v1::FileRef& file) {
    return Object()
        .Set("sha256", file.sha256())
        .Set("size_bytes", file.size_bytes())
        .Take();
  };
  return Object()
      .Set("case_id", spec.id())
      .Set("workload_version", spec.workload_version())
      .SetText("group", spec.group())
      .Set("files", MapJson(spec.files(), file_json))
      .Set("settings", Object()
                           .Set("budget_s", settings.budget_s())
                           .Set("precision", settings.precision())
                           .Set("timeout_s", settings.timeout_s())
                           .Set("min_rounds", settings.min_rounds())
                           .Set("max_rounds", settings.max_rounds())
                           .Take())
      .Set("work", Object()
                       .SetIf(work.flops() > 0, "flops", work.flops())
                       .SetIf(work.bytes() > 0, "bytes", work.bytes())
                       .Set("rates", MapJson(work.rates()))
                       .Take())
      .Take();
}

Json RoundJson(const v1::Round& round, double median_s) {
  return Object()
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
      .Set("details", MapJson(round.details()))
      .Take();
}

void AddMeasurement(const Measurement& measured, Object& object) {
  object.Set("median_s", measured.time.value);
  if (const auto& interval = measured.time.interval) {
    object.Set("ci_low_s", interval->low).Set("ci_high_s", interval->high);
  }
  Object phases;
  for (const Phase& phase : measured.phases) {
    phases.Set(phase.name, phase.time.count());
  }
  object.Set("phases_s", phases.Take());
  if (measured.cold) object.Set("cold_s", measured.cold->count());
  if (measured.inputs) object.Set("inputs_s", measured.inputs->count());
  if (measured.peak_memory_bytes) {
    object.Set("peak_memory_bytes", *measured.peak_memory_bytes);
  }
  Object metrics;
  for (const Metric& metric : measured.metrics) {
    metrics.Set(metric.name, metric.value);
  }
  object.Set("batch", measured.batch)
      .SetText("input_digest", measured.input_digest)
      .Set("verified", measured.verified)
      .Set("metrics", metrics.Take())
      .Set("details", MapJson(measured.details));
}

Json ResultJson(const Report& report, const Result& result) {
  const v1::Case& spec = report.CaseOf(result);
  Object object;
  object.Set("device", result.device)
      .Set("name", spec.name())
      .Set("label", spec.label())
      .Set("case_id", spec.id())
      .Set("workload", spec.workload())
      .Set("backend", spec.backend())
      .Set("params", MapJson(spec.params().fields(), ParamJson))
      .Set("status", StatusName(result.status))
      .SetText("reason", ValidUtf8(result.reason))
      .SetText("stop_reason", StopReasonName(result.stop_reason));
  if (result.measurement) AddMeasurement(*result.measurement, object);
  Json rounds;
  for (size_t i = 0; i < result.rounds.size(); ++i) {
    rounds.push_back(RoundJson(result.rounds[i], result.round_medians[i]));
  }
  return object.Set("rounds", std::move(rounds)).Take();
}

Json ComparisonJson(const Report& report, const char* kind,
                    const Result& result, const Comparison& comparison) {
  const Result& baseline = report.results[comparison.baseline];
  Object object;
  object.Set("kind", kind)
      .Set("device", result.device)
      .Set("case_id", report.CaseOf(result).id())
      .Set("baseline_device", baseline.device)
      .Set("baseline_case_id", report.CaseOf(baseline).id())
      .Set("ratio", comparison.ratio.value);
  if (const auto& interval = comparison.ratio.interval) {
    object.Set("ci_low", interval->low).Set("ci_high", interval->high);
  }
  return object.Set("verdict", VerdictName(comparison.verdict)).Take();
}

Json WarningJson(const Report& report, const Warning& warning) {
  const WarningText text = TextOf(warning.kind);
  Object object;
  object.Set("kind", text.name).Set("device", warning.device);
  if (warning.case_index) {
    object.Set("case_id", report.cases[*warning.case_index].spec.id());
  }
  return object.SetText("detail", warning.detail)
      .Set("message", absl::StrCat(text.title, ". ", text.advice))
      .Take();
}

// Everything but the results.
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
  return Object()
      .Set("schema", kSchema)
      .Set("run_id", report.run_id)
      .Set("started_unix_s", report.started_unix_s)
      .SetIf(report.finished_unix_s.has_value(), "finished_unix_s",
             report.finished_unix_s.value_or(0))
      .SetText("coordinator_version", report.coordinator_version)
      .Set("suite", Object()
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

// Results are written one at a time, as a fleet's samples would make a large
// tree.
std::string RenderJson(const Report& report) {
  std::string out = "{";
  AppendKeys(HeadJson(report), "  ", out);
  out += ",\n  \"results\": [";
  const char* separator = "\n    {";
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
