#include "coordinator/archive/stored_secrets.h"

#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "coordinator/suite/suite_secrets.h"
#include "workloads/command/rules.h"

namespace boardbench::archive {

StoredSecrets::StoredSecrets(const v1::RunPlan& plan) {
  const absl::StatusOr<config::TomlFile> file =
      config::TomlFile::Parse(plan.suite_text(), plan.suite_name());
  if (!file.ok()) return;
  const absl::StatusOr<suite::ConcealedSuite> suite =
      suite::ConcealSuite(*file, plan.suite_directory());
  if (!suite.ok() || suite->text == file->text()) return;
  suite_ = suite->text;
  for (const auto& [name, value] : suite->secrets) {
    by_value_[value] = SecretMark(name);
    // A shorter one would be found inside other words.
    if (value.size() >= 4) inside_text_[value] = SecretMark(name);
  }
}

void StoredSecrets::Conceal(std::string& text) const {
  const auto whole = by_value_.find(text);
  text = whole != by_value_.end() ? whole->second
                                  : absl::StrReplaceAll(text, inside_text_);
}

void StoredSecrets::Conceal(v1::Case& job_case) const {
  Conceal(*job_case.mutable_label());
  auto& params = *job_case.mutable_params()->mutable_fields();
  for (const char* key : command::kSecretHolders) {
    if (!params.contains(key)) continue;
    command::ChangeLeaves(params[key], [&](catalog::ParamValue& leaf) {
      std::string text = ParamText(leaf);
      Conceal(text);
      if (text != ParamText(leaf)) leaf = catalog::TextValue(text);
    });
  }
}

void ConcealStoredSecrets(model::LazyRun& run) {
  v1::RunPlan& plan = *run.outline.mutable_plan();
  const StoredSecrets secrets(plan);
  const std::optional<std::string>& suite = secrets.concealed_suite();
  if (!suite) return;
  plan.set_suite_text(*suite);
  for (std::string& word : *plan.mutable_command()) secrets.Conceal(word);
  for (v1::Case& job_case : *plan.mutable_job()->mutable_cases())
    secrets.Conceal(job_case);
  run.load_packed = nullptr;
  run.load = [load = std::move(run.load),
              secrets](size_t index) -> absl::StatusOr<v1::DeviceRecord> {
    ASSIGN_OR_RETURN(v1::DeviceRecord device, load(index));
    for (v1::Event& event : *device.mutable_events()) {
      if (event.has_case_finished())
        secrets.Conceal(*event.mutable_case_finished()->mutable_reason());
    }
    return device;
  };
}

}  // namespace boardbench::archive
