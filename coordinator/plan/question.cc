#include "coordinator/plan/question.h"

#include <set>
#include <string>

#include "common/base/clock.h"
#include "common/base/selector.h"
#include "workloads/command/watched.h"

namespace boardbench::plan {
namespace {

// A clear change takes a small part of it, so it can be generous.
constexpr Seconds kBudgetOfAPair{60};

}  // namespace

void AskOfPairs(v1::Question question,
                const std::vector<fleet::Device>& devices, Plan& plan) {
  std::set<std::string> pairs;
  std::set<std::string> budgeted;
  size_t comparisons = 0;
  for (const v1::Case& job_case : plan.job.cases()) {
    if (plan.budgeted.contains(job_case.id()))
      budgeted.insert(job_case.group());
    if (job_case.against_case_id().empty()) continue;
    pairs.insert(job_case.group());
    const size_t figures = 1 +
                           command::WatchedFigures(job_case, question).size() +
                           (job_case.files().contains("labels") ? 1 : 0);
    for (const fleet::Device& device : devices) {
      if (Selects(job_case.on(), device.name, device.tags))
        comparisons += figures;
    }
  }
  question.set_comparisons(comparisons);
  for (v1::Case& job_case : *plan.job.mutable_cases()) {
    if (!pairs.contains(job_case.group())) continue;
    v1::Settings& settings = *job_case.mutable_settings();
    *settings.mutable_question() = question;
    if (question.energy()) settings.set_energy(true);
    if (!budgeted.contains(job_case.group()))
      settings.set_budget_s(kBudgetOfAPair.count());
  }
}

void AskOfAll(const v1::Need& need, Plan& plan) {
  if (need.has_p99_s())
    plan.notes.emplace_back(
        "For the need's p99, a case takes 1,000 samples even if they outlast "
        "its budget.");
  for (v1::Case& job_case : *plan.job.mutable_cases()) {
    if (catalog::IsProbe(job_case)) continue;
    v1::Settings& settings = *job_case.mutable_settings();
    if (need.has_watts()) settings.set_energy(true);
    if (need.has_p99_s()) settings.set_needed_p99_s(need.p99_s());
  }
}

}  // namespace boardbench::plan
