#include "coordinator/cli/stored_secrets.h"

#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/param_text.h"
#include "common/status_macros.h"
#include "coordinator/config/suite_secrets.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

using Marks = std::map<std::string, std::string>;

void ConcealIn(ParamValue& value, const Marks& marks) {
  if (value.has_number_value() && marks.contains(ParamText(value)))
    value = TextValue(ParamText(value));
  if (value.has_string_value()) {
    absl::StrReplaceAll(marks, value.mutable_string_value());
  } else if (value.has_list_value()) {
    for (ParamValue& item : *value.mutable_list_value()->mutable_values())
      ConcealIn(item, marks);
  } else if (value.has_struct_value()) {
    for (auto& entry : *value.mutable_struct_value()->mutable_fields())
      ConcealIn(entry.second, marks);
  }
}

void ConcealIn(v1::RunPlan& plan, const Marks& marks) {
  for (std::string& word : *plan.mutable_command())
    absl::StrReplaceAll(marks, &word);
  for (v1::Case& job_case : *plan.mutable_job()->mutable_cases()) {
    absl::StrReplaceAll(marks, job_case.mutable_label());
    auto& params = *job_case.mutable_params()->mutable_fields();
    for (const char* key : kSecretHolders) {
      if (params.contains(key)) ConcealIn(params[key], marks);
    }
  }
}

}  // namespace

void ConcealStoredSecrets(LazyRun& run) {
  v1::RunPlan& plan = *run.outline.mutable_plan();
  const absl::StatusOr<TomlFile> file =
      TomlFile::Parse(plan.suite_text(), plan.suite_name());
  if (!file.ok()) return;
  const absl::StatusOr<ConcealedSuite> suite =
      ConcealSuite(*file, plan.suite_directory());
  if (!suite.ok() || suite->text == file->text()) return;
  Marks marks;
  for (const auto& [name, value] : suite->secrets)
    marks[value] = SecretMark(name);
  plan.set_suite_text(suite->text);
  ConcealIn(plan, marks);
  run.load = [load = std::move(run.load),
              marks](size_t index) -> absl::StatusOr<v1::DeviceRecord> {
    ASSIGN_OR_RETURN(v1::DeviceRecord device, load(index));
    for (v1::Event& event : *device.mutable_events()) {
      if (event.has_case_finished())
        absl::StrReplaceAll(marks,
                            event.mutable_case_finished()->mutable_reason());
    }
    return device;
  };
}

}  // namespace boardbench
