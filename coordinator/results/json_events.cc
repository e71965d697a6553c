#include "coordinator/results/json_events.h"

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "common/base/status_macros.h"
#include "coordinator/results/json_fields.h"
#include "coordinator/results/old_checkup.h"

namespace boardbench {
namespace {

using nlohmann::json;

constexpr uint64_t kMostRestarts = 1000;

// No clock gives another, and ratios of these stay finite.
bool IsSample(double time_s) {
  return time_s == 0 || (time_s >= 1e-15 && time_s <= 1e12);
}

// Most of a file is such maps, and reflection fills them slowly.
template <typename Value>
absl::Status FillQuickly(const std::string& key, const json& object,
                         google::protobuf::Map<std::string, Value>& map) {
  if (!object.is_object()) return MustBe(key, "an object");
  constexpr bool kText = std::is_same_v<Value, std::string>;
  for (const auto& [name, value] : object.get_ref<const json::object_t&>()) {
    if (value.is_null()) continue;
    if (kText ? !value.is_string() : !value.is_number()) {
      return MustBe(name, kText ? "text" : "a number");
    }
    map[name] = value.template get<Value>();
  }
  return absl::OkStatus();
}

absl::Status FillRoundField(const std::string& key, const json& value,
                            v1::Round& round) {
  if (value.is_null() || key == "case_id") return absl::OkStatus();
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

absl::Status FillRound(const json& item, const json& result, v1::Round& round) {
  if (!item.contains("samples_s")) {
    return MustBe("rounds", "a list of objects with \"samples_s\"");
  }
  for (const auto& [key, value] : item.get_ref<const json::object_t&>()) {
    RETURN_IF_ERROR(FillRoundField(key, value, round));
  }
  if (!std::ranges::all_of(round.samples_s(), IsSample)) {
    return MustBe("samples_s", "times in seconds");
  }
  // Another program's file may give a round nothing but its samples.
  if (item.contains("verified")) return absl::OkStatus();
  for (const char* key : {"verified", "input_digest", "phases_s", "metrics"}) {
    if (item.contains(key)) continue;
    RETURN_IF_ERROR(FillRoundField(key, Member(result, key), round));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<JobFrame> ReadJobFrame(const json& device) {
  JobFrame frame;
  if (!Member(device, "name").is_string()) return MustBe("name", "text");
  RETURN_IF_ERROR(
      FillFields(device, {"name", "address", "tags", "price"}, frame.device));
  RETURN_IF_ERROR(FillFields(
      device, {"facts", "agent_version", "checkup", "reference_kernel_version"},
      frame.started));
  frame.finished.set_unfinished_status(v1::CASE_CANCELLED);
  frame.finished.set_reason("the file has no result for this case");
  RETURN_IF_ERROR(FillFields(device, {"not_restored"}, frame.finished));
  if (!device.contains("checkup")) {
    for (const json& ailment : Member(device, "ailments")) {
      if (const json& what = Member(ailment, "what"); what.is_string()) {
        RecoverCheckup(what.get<std::string>(),
                       *frame.started.mutable_checkup(), frame.finished);
      }
    }
  }
  const json& restarts = Member(device, "agent_restarts");
  frame.starts = frame.started.has_facts() ? 1 : 0;
  if (frame.starts > 0 && restarts.is_number_unsigned()) {
    frame.starts +=
        static_cast<int>(std::min(restarts.get<uint64_t>(), kMostRestarts));
  }
  return frame;
}

absl::Status AddResultEvents(const json& result, v1::DeviceRecord& device) {
  v1::CaseFinished end;
  RETURN_IF_ERROR(FillFields(
      result, {"case_id", "status", "reason", "stop_reason", "outputs"}, end));
  if (end.status() == v1::CASE_STATUS_UNSPECIFIED) {
    return MustBe("status",
                  "ok, wrong, failed, timeout, unsupported, unreachable, "
                  "cancelled, running or queued");
  }
  if (end.status() == v1::CASE_OK) {
    // Such a case has a reason only if its cleanup failed.
    end.clear_reason();
    RETURN_IF_ERROR(
        FillField("reason", Member(Member(result, "caveats"), "cleanup"), end));
    RETURN_IF_ERROR(FillField(
        "outputs_missed", Member(Member(result, "caveats"), "outputs"), end));
  }
  const json& rounds = Member(result, "rounds");
  if (!rounds.is_null() && !rounds.is_array())
    return MustBe("rounds", "a list");
  if (rounds.empty() && end.status() == v1::CASE_OK) {
    return absl::InvalidArgumentError(
        "this result is ok but has no \"rounds\", from which its figures are "
        "computed");
  }
  uint32_t block = 0;
  for (const json& item : rounds) {
    v1::Round& round = *device.add_events()->mutable_round();
    round.set_case_id(end.case_id());
    round.set_block(block++);
    RETURN_IF_ERROR(FillRound(item, result, round));
  }
  *device.add_events()->mutable_case_finished() = std::move(end);
  return absl::OkStatus();
}

}  // namespace boardbench
