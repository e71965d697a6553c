#include "coordinator/results/json_events.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "common/base/status_macros.h"
#include "coordinator/results/json_fields.h"
#include "reports/render/document/results_document.h"

namespace boardbench::results {
namespace {

constexpr uint64_t kMostRestarts = 1000;

// No clock gives another, and ratios of these stay finite.
bool IsSample(double time_s) {
  return time_s == 0 || (time_s >= 1e-15 && time_s <= 1e12);
}

// Most of a file is such maps, and reflection fills them slowly.
template <typename Value>
absl::Status FillQuickly(const std::string& key, const json::Json& object,
                         google::protobuf::Map<std::string, Value>& map) {
  if (!object.IsObject()) return MustBe(key, "an object");
  constexpr bool kText = std::is_same_v<Value, std::string>;
  for (const auto& [name, value] : json::Members(object)) {
    if (value.IsNull()) continue;
    if (kText ? !value.IsString() : !value.IsNumber()) {
      return MustBe(json::StringOf(name), kText ? "text" : "a number");
    }
    if constexpr (kText) {
      map[json::StringOf(name)] = json::StringOf(value);
    } else {
      map[json::StringOf(name)] = value.GetDouble();
    }
  }
  return absl::OkStatus();
}

absl::Status FillRoundField(const std::string& key, const json::Json& value,
                            v1::Round& round) {
  if (value.IsNull() || key == "case_id") return absl::OkStatus();
  if (key == "phases_s")
    return FillQuickly(key, value, *round.mutable_phases_s());
  if (key == "metrics")
    return FillQuickly(key, value, *round.mutable_metrics());
  if (key == "counters")
    return FillQuickly(key, value, *round.mutable_counters());
  if (key == "details")
    return FillQuickly(key, value, *round.mutable_details());
  return FillField(key, value, round);
}

absl::Status FillRound(const json::Json& item, const json::Json& result,
                       v1::Round& round) {
  if (json::FindMember(item, "samples_s") == nullptr) {
    return MustBe("rounds", "a list of objects with \"samples_s\"");
  }
  for (const auto& [key, value] : json::Members(item)) {
    RETURN_IF_ERROR(FillRoundField(json::StringOf(key), value, round));
  }
  if (!std::ranges::all_of(round.samples_s(), IsSample)) {
    return MustBe("samples_s", "times in seconds");
  }
  // Another program's file may give a round nothing but its samples.
  if (json::FindMember(item, "verified") != nullptr) return absl::OkStatus();
  for (const char* key : {"verified", "input_digest", "phases_s", "metrics"}) {
    if (json::FindMember(item, key) != nullptr) continue;
    RETURN_IF_ERROR(FillRoundField(key, json::Member(result, key), round));
  }
  return absl::OkStatus();
}

}  // namespace

JobFrame::JobFrame() {
  finished.set_unfinished_status(v1::CASE_CANCELLED);
  finished.set_reason("the file has no result for this case");
}

absl::StatusOr<JobFrame> ReadJobFrame(const json::Json& device) {
  JobFrame frame;
  if (!json::Member(device, "name").IsString()) return MustBe("name", "text");
  const auto& keys = document::StoredKeysOfResults().device;
  RETURN_IF_ERROR(FillFields(device, keys, frame.device));
  RETURN_IF_ERROR(FillFields(device, keys, frame.started));
  RETURN_IF_ERROR(FillFields(device, keys, frame.finished));
  const json::Json& restarts = json::Member(device, "agent_restarts");
  frame.starts = frame.started.has_facts() ? 1 : 0;
  if (frame.starts > 0 && restarts.IsUint64()) {
    frame.starts +=
        static_cast<int>(std::min(restarts.GetUint64(), kMostRestarts));
  }
  return frame;
}

absl::Status AddResultEvents(const json::Json& result,
                             v1::DeviceRecord& device) {
  v1::CaseFinished end;
  RETURN_IF_ERROR(
      FillFields(result, document::StoredKeysOfResults().result, end));
  if (end.status() == v1::CASE_STATUS_UNSPECIFIED) {
    return MustBe("status",
                  "ok, wrong, failed, timeout, unsupported, unreachable, "
                  "cancelled, running or queued");
  }
  if (end.status() == v1::CASE_OK) {
    // Such a case has a reason only if its cleanup failed.
    end.clear_reason();
    RETURN_IF_ERROR(FillField(
        "reason", json::Member(json::Member(result, "caveats"), "cleanup"),
        end));
    RETURN_IF_ERROR(FillField(
        "outputs_missed",
        json::Member(json::Member(result, "caveats"), "outputs"), end));
  }
  const json::Json& rounds = json::Member(result, "rounds");
  if (!rounds.IsNull() && !rounds.IsArray()) return MustBe("rounds", "a list");
  if (json::Items(rounds).empty() && end.status() == v1::CASE_OK) {
    return absl::InvalidArgumentError(
        "this result is ok but has no \"rounds\", from which its figures are "
        "computed");
  }
  uint32_t block = 0;
  for (const json::Json& item : json::Items(rounds)) {
    v1::Round& round = *device.add_events()->mutable_round();
    round.set_case_id(end.case_id());
    round.set_block(block++);
    RETURN_IF_ERROR(FillRound(item, result, round));
  }
  *device.add_events()->mutable_case_finished() = std::move(end);
  return absl::OkStatus();
}

}  // namespace boardbench::results
