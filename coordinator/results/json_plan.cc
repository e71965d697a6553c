#include "coordinator/results/json_plan.h"

#include <cstdint>
#include <set>
#include <string>

#include "absl/strings/numbers.h"
#include "common/base/status_macros.h"
#include "coordinator/results/json_fields.h"
#include "reports/render/document/results_document.h"

namespace boardbench::results {
namespace {

absl::Status FillCases(const json::Json& cases, v1::Job& job) {
  if (!cases.IsNull() && !cases.IsArray()) return MustBe("cases", "a list");
  std::set<std::string> ids;
  for (const json::Json& item : json::Items(cases)) {
    const json::Json& id = json::Member(item, "case_id");
    if (!id.IsString()) return MustBe("case_id", "text");
    if (!ids.insert(json::StringOf(id)).second) continue;
    v1::Case& spec = *job.add_cases();
    spec.set_id(json::StringOf(id));
    RETURN_IF_ERROR(
        FillFields(item, document::StoredKeysOfResults().a_case, spec));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::RunRecord> ReadRunHead(const json::Json& head) {
  v1::RunRecord record;
  v1::RunPlan& plan = *record.mutable_plan();
  RETURN_IF_ERROR(
      FillFields(head, document::StoredKeysOfResults().run, record));
  RETURN_IF_ERROR(FillFields(head, document::StoredKeysOfResults().run, plan));
  if (plan.run_id().empty()) return MustBe("run_id", "text");
  const json::Json& suite = json::Member(head, "suite");
  RETURN_IF_ERROR(FillField("suite_name", json::Member(suite, "name"), plan));
  RETURN_IF_ERROR(FillField("suite_text", json::Member(suite, "text"), plan));

  v1::Job& job = *plan.mutable_job();
  job.set_id(plan.run_id());
  if (const json::Json& text = json::Member(head, "shuffle_seed");
      !text.IsNull()) {
    uint64_t seed = 0;
    if (!text.IsString() || !absl::SimpleAtoi(json::StringOf(text), &seed)) {
      return MustBe("shuffle_seed", "digits in quotes");
    }
    job.set_shuffle_seed(seed);
  }
  RETURN_IF_ERROR(FillCases(json::Member(head, "cases"), job));
  return record;
}

}  // namespace boardbench::results
