#include "coordinator/results/json_plan.h"

#include <cstdint>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "absl/strings/numbers.h"
#include "common/base/status_macros.h"
#include "coordinator/results/json_fields.h"

namespace boardbench {
namespace {

using nlohmann::json;

absl::Status FillCases(const json& cases, v1::Job& job) {
  if (!cases.is_null() && !cases.is_array()) return MustBe("cases", "a list");
  std::set<std::string> ids;
  for (const json& item : cases) {
    const json& id = Member(item, "case_id");
    if (!id.is_string()) return MustBe("case_id", "text");
    if (!ids.insert(id.get<std::string>()).second) continue;
    v1::Case& spec = *job.add_cases();
    spec.set_id(id.get<std::string>());
    RETURN_IF_ERROR(FillCaseIdentity(item, spec));
    RETURN_IF_ERROR(
        FillFields(item,
                   {"workload_version", "group", "against_case_id", "on",
                    "files", "arch_files", "settings", "work", "task"},
                   spec));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::RunRecord> ReadRunHead(const json& head) {
  v1::RunRecord record;
  v1::RunPlan& plan = *record.mutable_plan();
  RETURN_IF_ERROR(FillFields(head, {"finished_unix_s"}, record));
  RETURN_IF_ERROR(
      FillFields(head,
                 {"run_id", "label", "git_commit", "git_dirty", "command",
                  "started_unix_s", "coordinator_version"},
                 plan));
  if (plan.run_id().empty()) return MustBe("run_id", "text");
  const json& suite = Member(head, "suite");
  RETURN_IF_ERROR(FillField("suite_name", Member(suite, "name"), plan));
  RETURN_IF_ERROR(FillField("suite_text", Member(suite, "text"), plan));

  v1::Job& job = *plan.mutable_job();
  job.set_id(plan.run_id());
  if (const json& text = Member(head, "shuffle_seed"); !text.is_null()) {
    uint64_t seed = 0;
    if (!text.is_string() ||
        !absl::SimpleAtoi(text.get<std::string>(), &seed)) {
      return MustBe("shuffle_seed", "digits in quotes");
    }
    job.set_shuffle_seed(seed);
  }
  RETURN_IF_ERROR(FillCases(Member(head, "cases"), job));
  return record;
}

absl::Status FillCaseIdentity(const json& object, v1::Case& spec) {
  return FillFields(object, {"name", "label", "workload", "backend", "params"},
                    spec);
}

}  // namespace boardbench
