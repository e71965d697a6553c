#include "reports/render/document/json_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"

namespace boardbench {
namespace {

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace);
}

void Append(bool value, std::string& out) { out += value ? "true" : "false"; }

template <typename Number>
void Append(Number value, std::string& out) {
  std::array<char, 32> room;
  const std::string_view digits(
      room.data(),
      std::to_chars(room.data(), room.data() + room.size(), value).ptr);
  out += digits;
  if (std::is_floating_point_v<Number> &&
      std::none_of(digits.begin(), digits.end(),
                   [](char c) { return c == '.' || c == 'e'; })) {
    out += ".0";
  }
}

void Append(const std::string& text, std::string& out) {
  const bool plain = std::all_of(text.begin(), text.end(), [](char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
  });
  if (!plain) {
    out += Dump(text);
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

template <typename Value>
bool IsWritable(const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) return std::isfinite(value);
  return true;
}

// As JsonObject, it leaves out numbers that are not finite.
class ObjectText {
 public:
  explicit ObjectText(std::string& out) : out_(out) { out_ += '{'; }
  ObjectText(const ObjectText&) = delete;
  ~ObjectText() { out_ += '}'; }

  // The value must follow.
  std::string& Key(std::string_view key) {
    out_ += std::exchange(empty_, false) ? "\"" : ",\"";
    out_ += key;
    return out_ += "\":";
  }

  template <typename Value>
  ObjectText& Set(std::string_view key, const Value& value, bool known = true) {
    if (known && IsWritable(value)) Append(value, Key(key));
    return *this;
  }

  template <typename Items, typename Write>
  ObjectText& List(std::string_view key, const Items& items, Write write) {
    Key(key) += '[';
    for (const auto& item : items) {
      if (!IsWritable(item)) continue;
      if (out_.back() != '[') out_ += ',';
      write(item, out_);
    }
    out_ += ']';
    return *this;
  }

  template <typename Items>
  ObjectText& List(std::string_view key, const Items& items) {
    return List(key, items,
                [](const auto& item, std::string& out) { Append(item, out); });
  }

  template <typename Entries>
  ObjectText& Map(std::string_view key, const Entries& map) {
    absl::InlinedVector<const typename Entries::value_type*, 16> entries;
    for (const auto& entry : map) {
      if (IsWritable(entry.second)) entries.push_back(&entry);
    }
    std::sort(entries.begin(), entries.end(),
              [](const auto* a, const auto* b) { return a->first < b->first; });
    Key(key) += '{';
    for (const auto* entry : entries) {
      if (entry != entries.front()) out_ += ',';
      Append(entry->first, out_);
      Append(entry->second, out_ += ':');
    }
    out_ += '}';
    return *this;
  }

 private:
  std::string& out_;
  bool empty_ = true;
};

void AppendReading(const v1::Reading& now, std::string& out) {
  ObjectText(out)
      .Set("at_s", now.at_s(), now.has_at_s())
      .Set("cpu_mhz", now.cpu_mhz(), now.has_cpu_mhz())
      .Set("gpu_mhz", now.gpu_mhz(), now.has_gpu_mhz())
      .Set("cpu_load", now.cpu_load(), now.has_cpu_load())
      .Set("gpu_load", now.gpu_load(), now.has_gpu_load())
      .Set("max_temp_c", now.max_temp_c(), now.has_max_temp_c())
      .Set("throttled", now.throttled(), now.has_throttled())
      .Set("power_w", now.power_w(), now.has_power_w());
}

void AppendPowerTrace(const v1::PowerTrace& trace, std::string& out) {
  ObjectText object(out);
  if (const v1::PowerSource& source = trace.source(); trace.has_source()) {
    ObjectText inner(object.Key("source"));
    inner.Set("scope", source.scope(), !source.scope().empty());
    if (!source.rails().empty()) inner.List("rails", source.rails());
    inner.Set("missing", source.missing(), !source.missing().empty());
  }
  // The two lists are pairs, which must stay in step.
  absl::InlinedVector<double, 16> at_s;
  absl::InlinedVector<double, 16> watts;
  for (int i = 0; i < std::min(trace.at_s_size(), trace.watts_size()); ++i) {
    if (!IsWritable(trace.at_s(i)) || !IsWritable(trace.watts(i))) continue;
    at_s.push_back(trace.at_s(i));
    watts.push_back(trace.watts(i));
  }
  if (!at_s.empty()) object.List("at_s", at_s).List("watts", watts);
  object.Set("averaged", true, trace.averaged())
      .Set("idle_w", trace.idle_w(), trace.has_idle_w());
}

void AppendTelemetry(const v1::Telemetry& board, std::string& out) {
  ObjectText object(out);
  if (!board.readings().empty()) {
    object.List("readings", board.readings(), AppendReading);
  }
  if (!board.marks().empty()) {
    object.List("marks", board.marks(),
                [](const v1::Mark& mark, std::string& text) {
                  AppendJson(MessageJson(mark), text);
                });
  }
  object.Set("throttled_at_s", board.throttled_at_s(),
             board.has_throttled_at_s());
  if (board.has_sensor())
    AppendPowerTrace(board.sensor(), object.Key("sensor"));
  if (board.has_meter()) AppendPowerTrace(board.meter(), object.Key("meter"));
  object.Set("idle_from_s", board.idle_from_s(), board.has_idle_from_s())
      .Set("idle_to_s", board.idle_to_s(), board.has_idle_to_s());
}

}  // namespace

// Each call of Dump() sets up a serializer, which costs more than most values.
void AppendJson(const Json& json, std::string& out) {
  if (json.is_string()) {
    Append(json.get_ref<const std::string&>(), out);
  } else if (json.is_number_float() && IsWritable(json.get<double>())) {
    Append(json.get<double>(), out);
  } else if (json.is_number_unsigned()) {
    Append(json.get<uint64_t>(), out);
  } else if (json.is_number_integer()) {
    Append(json.get<int64_t>(), out);
  } else if (json.is_object()) {
    out += '{';
    const char* separator = "";
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
      Append(key, out += std::exchange(separator, ","));
      AppendJson(value, out += ':');
    }
    out += '}';
  } else {
    out += Dump(json);
  }
}

std::string CompactJson(const Json& json) {
  std::string text;
  AppendJson(json, text);
  return text;
}

void AppendJsonKeys(const Json& object, const char* indent, std::string& out) {
  const char* separator = "\n";
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    absl::StrAppend(&out, std::exchange(separator, ",\n"), indent, "\"", key,
                    "\": ");
    if (!value.is_array() || value.empty()) {
      AppendJson(value, out);
      continue;
    }
    const char* before = "[\n";
    for (const Json& item : value) {
      absl::StrAppend(&out, std::exchange(before, ",\n"), indent, "  ");
      AppendJson(item, out);
    }
    absl::StrAppend(&out, "\n", indent, "]");
  }
}

void AppendRoundJson(const v1::Round& round, double median_s,
                     std::string& out) {
  ObjectText object(out);
  object.Set("block", round.block())
      .Set("median_s", median_s)
      .List("samples_s", round.samples_s())
      .List("warmup_s", round.warmup_s())
      .Set("batch", std::max<uint64_t>(round.batch(), 1))
      .Map("phases_s", round.phases_s())
      .Set("inputs_s", round.inputs_s(), round.has_inputs_s())
      .Set("charged_s", round.charged_s(), round.charged_s() > 0)
      .Set("sampling_at_s", round.sampling_at_s(), round.has_sampling_at_s())
      .Set("boot_id", round.boot_id(), !round.boot_id().empty())
      .Set("peak_memory_bytes", round.peak_memory_bytes(),
           round.has_peak_memory_bytes())
      .Set("input_digest", round.input_digest(), !round.input_digest().empty())
      .Set("verified", round.verified())
      .Map("metrics", round.metrics());
  if (!round.counters().empty()) object.Map("counters", round.counters());
  object.Map("details", round.details());
  if (!round.caveats().empty()) object.Map("caveats", round.caveats());
  if (!round.predictions().empty()) {
    object.List("predictions", round.predictions());
  }
  object.Set("reference_kernel_s", round.reference_kernel_s(),
             round.has_reference_kernel_s());
  if (round.has_telemetry()) {
    AppendTelemetry(round.telemetry(), object.Key("telemetry"));
  }
}

}  // namespace boardbench
