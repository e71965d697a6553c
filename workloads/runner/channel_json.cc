#include "workloads/runner/channel_json.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>

#include "absl/algorithm/container.h"
#include "common/base/status_macros.h"
#include "common/json/json_lines.h"

namespace boardbench {
namespace {

using Document = nlohmann::json;

// Each Take returns whether `json` has the usual form of its target.

bool Take(const Document& json, std::string& text) {
  if (json.is_string()) text = json.get_ref<const std::string&>();
  return json.is_string();
}

bool Take(const Document& json, double& number) {
  if (json.is_number()) number = json.get<double>();
  // Protobuf refuses a larger integer that a double cannot hold.
  return json.is_number_float() ||
         (json.is_number() && std::abs(number) < 0x1p53);
}

bool Take(const Document& json, google::protobuf::Value& value) {
  if (json.is_string()) return Take(json, *value.mutable_string_value());
  if (json.is_boolean()) {
    value.set_bool_value(json.get<bool>());
    return true;
  }
  double number = 0;
  const bool taken = Take(json, number);
  value.set_number_value(number);
  return taken;
}

template <typename Value>
bool Take(const Document& json,
          google::protobuf::Map<std::string, Value>& map) {
  return json.is_object() &&
         absl::c_all_of(json.items(), [&](const auto& item) {
           return Take(item.value(), map[item.key()]);
         });
}

bool Take(const Document& json, v1::Sampling& sampling) {
  if (!json.is_object()) return false;
  for (const auto& [key, value] : json.items()) {
    double number = 0;
    if (!Take(value, number)) return false;
    const bool is_count = value.is_number_unsigned() &&
                          number <= std::numeric_limits<uint32_t>::max();
    if (key == "target_s") {
      sampling.set_target_s(number);
    } else if (key == "max_s") {
      sampling.set_max_s(number);
    } else if (key == "batch_s") {
      sampling.set_batch_s(number);
    } else if (key == "min_samples" && is_count) {
      sampling.set_min_samples(value.get<uint32_t>());
    } else if (key == "max_samples" && is_count) {
      sampling.set_max_samples(value.get<uint32_t>());
    } else {
      return false;
    }
  }
  return true;
}

bool TakeField(const std::string& key, const Document& json,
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

template <typename Plain>
Document Given(const Plain& value) {
  return value;
}

Document Given(double number) {
  if (std::isfinite(number)) return number;
  return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
}

template <typename Value>
Document Given(const google::protobuf::Map<std::string, Value>& map) {
  Document object = Document::object();
  for (const auto& [key, value] : map) object[key] = Given(value);
  return object;
}

template <typename Value>
Document Given(const google::protobuf::RepeatedField<Value>& list) {
  Document array = Document::array();
  for (const Value value : list) array.push_back(Given(value));
  return array;
}

}  // namespace

absl::StatusOr<v1::RoundRequest> ParseRequestLine(const std::string& line) {
  const Document json =
      Document::parse(line, nullptr, /*allow_exceptions=*/false);
  v1::RoundRequest request;
  if (json.is_object() && absl::c_all_of(json.items(), [&](const auto& item) {
        return TakeField(item.key(), item.value(), request);
      })) {
    return request;
  }
  request.Clear();
  RETURN_IF_ERROR(ParseJsonLine(line, request));
  return request;
}

std::string ReportLine(const v1::RoundReport& report) {
  Document json = Document::object();
  const auto give = [&](const char* key, bool known, const auto& value) {
    if (known) json[key] = Given(value);
  };
  const auto give_any = [&](const char* key, const auto& values) {
    give(key, !values.empty(), values);
  };
  // Outcome_Name would build the descriptors.
  constexpr const char* kOutcomes[] = {
      "OUTCOME_UNSPECIFIED", "VERIFIED", "UNVERIFIED", "WRONG", "FAILED",
      "UNSUPPORTED"};
  static_assert(std::size(kOutcomes) == v1::RoundReport::Outcome_ARRAYSIZE);
  json["outcome"] = kOutcomes[report.outcome()];
  give_any("reason", report.reason());
  give("started_at_s", report.has_started_at_s(), report.started_at_s());
  give_any("phases_s", report.phases_s());
  give("inputs_s", report.has_inputs_s(), report.inputs_s());
  give("reference_s", report.has_reference_s(), report.reference_s());
  give_any("samples_s", report.samples_s());
  give("batch", report.has_batch(), std::to_string(report.batch()));
  give("sampling_at_s", report.has_sampling_at_s(), report.sampling_at_s());
  give("peak_memory_bytes", report.has_peak_memory_bytes(),
       std::to_string(report.peak_memory_bytes()));
  give_any("input_digest", report.input_digest());
  give_any("metrics", report.metrics());
  give_any("details", report.details());
  give_any("counters", report.counters());
  give_any("caveats", report.caveats());
  give_any("predictions", report.predictions());
  return json.dump(-1, ' ', /*ensure_ascii=*/false,
                   Document::error_handler_t::replace) +
         "\n";
}

}  // namespace boardbench
