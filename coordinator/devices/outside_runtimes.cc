#include "coordinator/devices/outside_runtimes.h"

#include <functional>
#include <iostream>
#include <set>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/devices/reach.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/outside.h"

namespace boardbench::devices {

absl::Status CheckOutsideRuntimes(const lab::Lab& lab,
                                  const std::vector<std::string>& on,
                                  const v1::Job& job) {
  std::set<std::string> wanted;
  for (const v1::Case& job_case : job.cases())
    wanted.insert(job_case.backend());
  std::erase_if(wanted, std::not_fn(catalog::IsOutsideRuntime));
  if (wanted.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   Survey(lab, on, remote::Detail::kFacts));
  const catalog::WorkloadSpec& workload =
      catalog::WorkloadWith(catalog::WorkloadRole::kModel);
  std::set<std::string> known(workload.backends.begin(),
                              workload.backends.end());
  bool all_answered = true;
  for (const Answer& answer : answers) {
    all_answered &= answer.description.ok();
    if (!answer.description.ok()) continue;
    for (const auto& file : answer.description->checkup().outside_runtimes()) {
      if (catalog::IsOutsideRuntime(file.name())) known.insert(file.name());
    }
  }
  for (const std::string& name : wanted) {
    if (known.contains(name)) continue;
    const std::string fault =
        absl::StrCat(workload.name, " has no back end \"", name,
                     "\", and no device", all_answered ? "" : " that answers",
                     " has ", name, ".py in its agent's BOARDBENCH_RUNTIMES; ",
                     SuggestName(name, {known.begin(), known.end()}));
    if (all_answered) return absl::InvalidArgumentError(fault);
    std::cerr << fault << "\n";
  }
  return absl::OkStatus();
}

}  // namespace boardbench::devices
