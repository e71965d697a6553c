#include "coordinator/plan/refusals.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/catalog/fit.h"
#include "workloads/catalog/params.h"
#include "workloads/llm/servers.h"

namespace boardbench::plan {
namespace {

void Refuse(const std::string& why, v1::Case& job_case) {
  job_case.clear_files();
  (*job_case.mutable_params()->mutable_fields())[catalog::kWhyUnsupported] =
      catalog::TextValue(why);
}

uint64_t ModelFileBytes(const v1::Case& job_case) {
  if (!job_case.task().has_language() || !job_case.files().contains("model"))
    return 0;
  uint64_t bytes = 0;
  for (const auto& [name, file] : job_case.files()) bytes += file.size_bytes();
  return bytes;
}

}  // namespace

bool HasLanguageModel(const v1::Job& job) {
  return absl::c_any_of(job.cases(), [](const v1::Case& job_case) {
    return job_case.task().has_language();
  });
}

void RefuseBeyondMemory(const v1::DeviceFacts& facts, v1::Job& job) {
  if (!facts.has_memory_bytes() || !HasLanguageModel(job)) return;
  const catalog::Memory memory{
      .bytes = static_cast<double>(facts.has_memory_limit_bytes()
                                       ? facts.memory_limit_bytes()
                                       : facts.memory_bytes())};
  // A Jetson's GPU has no memory of its own. Only the agent can ask a card.
  const bool has_card =
      facts.runtimes().contains("nvidia_driver") && facts.l4t().empty();
  std::map<std::string, const v1::Case*> by_id;
  for (const v1::Case& job_case : job.cases()) by_id[job_case.id()] = &job_case;
  for (v1::Case& job_case : *job.mutable_cases()) {
    v1::Case loaded = job_case;
    for (const std::string& id : job_case.beside_case_ids()) {
      if (by_id.contains(id)) *loaded.add_loads() = *by_id.at(id);
    }
    if (has_card && (catalog::MayUseGpu(loaded) ||
                     absl::c_any_of(loaded.loads(), catalog::MayUseGpu)))
      continue;
    if (const auto why = catalog::WhyModelDoesNotFit(loaded, memory))
      Refuse(*why, job_case);
  }
}

void WithholdUnusableModels(const v1::DeviceFacts& facts, v1::Job& job) {
  for (v1::Case& job_case : *job.mutable_cases()) {
    const auto* server = std::ranges::find(
        llm::kServerPrograms, job_case.backend(), &llm::ServerProgram::backend);
    if (server == std::end(llm::kServerPrograms) ||
        !job_case.task().has_language() || !job_case.files().contains("plan") ||
        facts.runtimes().contains(server->program))
      continue;
    const v1::FileRef plan = job_case.files().at("plan");
    job_case.clear_files();
    (*job_case.mutable_files())["plan"] = plan;
  }
}

bool RefuseLargestModel(const std::string& why, v1::Job& job) {
  uint64_t most = 0;
  std::string largest;
  for (const v1::Case& job_case : job.cases()) {
    if (ModelFileBytes(job_case) <= most) continue;
    most = ModelFileBytes(job_case);
    largest = job_case.task().model_sha256();
  }
  if (most == 0) return false;
  for (v1::Case& job_case : *job.mutable_cases()) {
    if (ModelFileBytes(job_case) > 0 &&
        job_case.task().model_sha256() == largest) {
      Refuse(absl::StrCat("there is no room for the model's ",
                          FormatBytes(most), ": ", why),
             job_case);
    }
  }
  return true;
}

}  // namespace boardbench::plan
