#include "coordinator/runs/find_files.h"

#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/plan/plan.h"
#include "coordinator/plan/plan_secrets.h"
#include "coordinator/revision/old_variants.h"
#include "coordinator/suite/suite.h"

namespace boardbench::runs {
namespace {

absl::StatusOr<plan::Plan> PlanAgain(
    const v1::RunPlan& run, std::unique_ptr<revision::Checkout>& checkout) {
  // Runs of early releases have only the suite's name.
  const os::Path directory = run.suite_directory().empty()
                                 ? os::Path(run.suite_name()).parent_path()
                                 : os::Path(run.suite_directory());
  ASSIGN_OR_RETURN(
      const suite::Suite suite,
      suite::ParseSuite(run.suite_text(), run.suite_name(), directory));
  ASSIGN_OR_RETURN(plan::Plan plan, plan::MakePlan(suite));
  if (!run.against_commit().empty()) {
    ASSIGN_OR_RETURN(checkout,
                     revision::AddOldVariants(suite, run.against_commit(),
                                              run.against_ref(), plan));
  }
  return plan;
}

// As the user knows it: by its path, else by what the suite says.
std::string NameOf(const v1::Case& job_case, const std::string& param,
                   const plan::Plan& now) {
  for (const v1::Case& planned : now.job.cases()) {
    const auto file = planned.files().find(param);
    if (planned.id() != job_case.id() || file == planned.files().end())
      continue;
    const auto content = now.files.find(file->second.sha256());
    if (content != now.files.end() && !content->second.path.empty())
      return content->second.path;
  }
  const auto value = job_case.params().fields().find(param);
  if (value != job_case.params().fields().end() &&
      value->second.has_string_value())
    return value->second.string_value();
  return absl::StrCat("the file for `", param, "` of ", job_case.label());
}

}  // namespace

Secrets FindSecretsAgain(const v1::RunPlan& run) {
  const os::Path directory(run.suite_directory());
  const os::Path file = directory / os::Path(run.suite_name()).filename();
  const absl::StatusOr<suite::Suite> suite = suite::ParseSuite(
      os::ReadFile(file, config::kMaxTomlBytes).value_or(""), file, directory);
  // In another text, a mark may stand for another secret.
  const bool is_same = suite.ok() && run.suite_text().starts_with(suite->text);
  return plan::GatherSecrets(run.job(), is_same ? suite->secrets : Secrets());
}

FoundFiles FindFiles(const v1::RunPlan& run) {
  FoundFiles found;
  if (absl::c_all_of(run.job().cases(), [](const v1::Case& job_case) {
        return job_case.files().empty() && job_case.arch_files().empty();
      }))
    return found;
  absl::StatusOr<plan::Plan> plan = PlanAgain(run, found.checkout);
  for (const v1::Case& job_case : run.job().cases()) {
    std::vector<std::pair<std::string, v1::FileRef>> files(
        job_case.files().begin(), job_case.files().end());
    for (const auto& [arch, set] : job_case.arch_files())
      files.insert(files.end(), set.files().begin(), set.files().end());
    for (const auto& [param, file] : files) {
      if (plan.ok() && plan->files.contains(file.sha256())) continue;
      found.lost[file.sha256()] = absl::StrCat(
          "the device lacks a file of the run, and ",
          plan.ok()
              ? NameOf(job_case, param, *plan) + " has changed since it began"
              : absl::StrCat("its files cannot be read again (",
                             plan.status().message(), ")"),
          "; put it back and `boardbench resume`, or run again");
    }
  }
  if (plan.ok()) found.files = std::move(plan->files);
  return found;
}

}  // namespace boardbench::runs
