#include "coordinator/results/json_plan.h"

#include <cstdint>
#include <set>
#include <string>

#include "absl/strings/numbers.h"
#include "common/base/status_macros.h"
#include "coordinator/results/json_fields.h"
#include "reports/render/document/results_document.h"

namespace boardbench {
namespace {

absl::Status FillCases(const Json& cases, v1::Job& job) {
  if (!cases.IsNull() && !cases.IsArray()) return MustBe("cases", "a list");
  std::set<std::string> ids;
  for (const Json& item : Items(cases)) {
    const Json& id = Member(item, "case_id");
    if (!id.IsString()) return MustBe("case_id", "text");
    if (!ids.insert(StringOf(id)).second) continue;
    v1::Case& spec = *job.add_cases();
    spec.set_id(StringOf(id));
    RETURN_IF_ERROR(FillFields(item, StoredKeysOfResults().a_case, spec));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::RunRecord> ReadRunHead(const Json& head) {
  v1::RunRecord record;
  v1::RunPlan& plan = *record.mutable_plan();
  RETURN_IF_ERROR(FillFields(head, StoredKeysOfResults().run, record));
  RETURN_IF_ERROR(FillFields(head, StoredKeysOfResults().run, plan));
  if (plan.run_id().empty()) return MustBe("run_id", "text");
  const Json& suite = Member(head, "suite");
  RETURN_IF_ERROR(FillField("suite_name", Member(suite, "name"), plan));
  RETURN_IF_ERROR(FillField("suite_text", Member(suite, "text"), plan));

  v1::Job& job = *plan.mutable_job();
  job.set_id(plan.run_id());
  if (const Json& text = Member(head, "shuffle_seed"); !text.IsNull()) {
    uint64_t seed = 0;
    if (!text.IsString() || !absl::SimpleAtoi(StringOf(text), &seed)) {
      return MustBe("shuffle_seed", "digits in quotes");
    }
    job.set_shuffle_seed(seed);
  }
  RETURN_IF_ERROR(FillCases(Member(head, "cases"), job));
  return record;
}

}  // namespace boardbench
