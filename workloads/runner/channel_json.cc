#include "workloads/runner/channel_json.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "common/base/status_macros.h"
#include "common/json/json_lines.h"
#include "common/json/reader.h"
#include "common/json/writer.h"

namespace boardbench::runner {
namespace {

// Each Take returns whether `json` has the usual form of its target.

bool Take(const json::Json& json, std::string& text) {
  text = json::StringOf(json);
  return json.IsString();
}

bool Take(const json::Json& json, double& number) {
  if (json.IsNumber()) number = json.GetDouble();
  // Protobuf refuses a larger integer that a double cannot hold.
  return json.IsDouble() || (json.IsNumber() && std::abs(number) < 0x1p53);
}

bool Take(const json::Json& json, google::protobuf::Value& value) {
  if (json.IsString()) return Take(json, *value.mutable_string_value());
  if (json.IsBool()) {
    value.set_bool_value(json.GetBool());
    return true;
  }
  double number = 0;
  const bool taken = Take(json, number);
  value.set_number_value(number);
  return taken;
}

template <typename Value>
bool Take(const json::Json& json,
          google::protobuf::Map<std::string, Value>& map) {
  return json.IsObject() &&
         absl::c_all_of(json::Members(json), [&](const auto& item) {
           return Take(item.value, map[json::StringOf(item.name)]);
         });
}

bool Take(const json::Json& json, v1::Sampling& sampling) {
  if (!json.IsObject()) return false;
  for (const auto& [name, value] : json::Members(json)) {
    const std::string key = json::StringOf(name);
    double number = 0;
    if (!Take(value, number)) return false;
    if (key == "target_s") {
      sampling.set_target_s(number);
    } else if (key == "max_s") {
      sampling.set_max_s(number);
    } else if (key == "batch_s") {
      sampling.set_batch_s(number);
    } else if (key == "min_samples" && value.IsUint()) {
      sampling.set_min_samples(value.GetUint());
    } else if (key == "max_samples" && value.IsUint()) {
      sampling.set_max_samples(value.GetUint());
    } else {
      return false;
    }
  }
  return true;
}

bool TakeField(const std::string& key, const json::Json& json,
               v1::RoundRequest& request) {
  if (key == "workload") return Take(json, *request.mutable_workload());
  if (key == "backend") return Take(json, *request.mutable_backend());
  if (key == "params")
    return Take(json, *request.mutable_params()->mutable_fields());
  if (key == "files") return Take(json, *request.mutable_files());
  if (key == "sampling") return Take(json, *request.mutable_sampling());
  if (key == "cache_dir") return Take(json, *request.mutable_cache_dir());
  return key == "build_cache_dir" &&
         Take(json, *request.mutable_build_cache_dir());
}

// Protobuf's mapping has words for the numbers that JSON lacks.
void Give(double number, json::JsonWriter& json) {
  if (std::isfinite(number)) return json.Add(number);
  json.Add(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

void Give(const google::protobuf::Map<std::string, double>& map,
          json::JsonWriter& json) {
  json.Add([&] {
    for (const auto& entry : map) Give(entry.second, json.Key(entry.first));
  });
}

void SetReport(const v1::RoundReport& report, json::JsonWriter& json) {
  const auto give = [&](const char* key, bool known, const auto& value) {
    if (known) Give(value, json.Key(key));
  };
  // Outcome_Name would build the descriptors.
  constexpr const char* kOutcomes[] = {
      "OUTCOME_UNSPECIFIED", "VERIFIED", "UNVERIFIED", "WRONG", "FAILED",
      "UNSUPPORTED"};
  static_assert(std::size(kOutcomes) == v1::RoundReport::Outcome_ARRAYSIZE);
  json.Set("outcome", kOutcomes[report.outcome()])
      .SetAny("reason", report.reason())
      .SetIf(report.has_batch(), "batch", std::to_string(report.batch()))
      .SetIf(report.has_peak_memory_bytes(), "peak_memory_bytes",
             std::to_string(report.peak_memory_bytes()))
      .SetAny("input_digest", report.input_digest())
      .SetAny("details", report.details())
      .SetAny("caveats", report.caveats())
      .SetAny("predictions", report.predictions())
      .SetAny("correct", report.correct())
      .SetAny("boxes", report.boxes())
      .SetAny("masks", report.masks())
      .SetAny("left_out", report.left_out());
  give("started_at_s", report.has_started_at_s(), report.started_at_s());
  give("phases_s", !report.phases_s().empty(), report.phases_s());
  give("inputs_s", report.has_inputs_s(), report.inputs_s());
  give("reference_s", report.has_reference_s(), report.reference_s());
  give("sampling_at_s", report.has_sampling_at_s(), report.sampling_at_s());
  give("cpu_s", report.has_cpu_s(), report.cpu_s());
  give("preemptions", report.preemptions() != 0, report.preemptions());
  give("metrics", !report.metrics().empty(), report.metrics());
  give("counters", !report.counters().empty(), report.counters());
  if (report.samples_s().empty()) return;
  json.List("samples_s", [&] {
    for (const double sample : report.samples_s()) Give(sample, json);
  });
}

}  // namespace

absl::StatusOr<v1::RoundRequest> ParseRequestLine(const std::string& line) {
  const absl::StatusOr<json::Json> json = json::ParseJson(line);
  v1::RoundRequest request;
  if (json.ok() && json->IsObject() &&
      absl::c_all_of(json::Members(*json), [&](const auto& item) {
        return TakeField(json::StringOf(item.name), item.value, request);
      })) {
    return request;
  }
  request.Clear();
  RETURN_IF_ERROR(json::ParseJsonLine(line, request));
  return request;
}

std::string ReportLine(const v1::RoundReport& report) {
  return json::JsonLine(
             [&](json::JsonWriter& json) { SetReport(report, json); }) +
         "\n";
}

}  // namespace boardbench::runner
