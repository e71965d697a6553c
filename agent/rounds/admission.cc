#include "agent/rounds/admission.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/board/gpu_monitor.h"
#include "agent/storage/journal.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/resources.h"
#include "common/rpc/version.h"
#include "workloads/catalog/beside_param.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/fit.h"

namespace boardbench::rounds {
namespace {

// Left for the runner's own code, the agent and the system.
constexpr double kMemoryReserveBytes = 32 << 20;

bool IsSettingTime(double seconds) {
  return seconds > 0 && seconds <= kMaxSettingTime.count();
}

bool AreValid(const v1::Settings& settings) {
  return IsSettingTime(settings.budget_s()) &&
         IsSettingTime(settings.timeout_s()) && settings.precision() >= 0 &&
         settings.question().limit() >= 0 && settings.min_rounds() >= 1 &&
         (!settings.has_duration_s() || IsSettingTime(settings.duration_s())) &&
         settings.min_rounds() <= settings.max_rounds() &&
         settings.max_rounds() <= kMaxRounds;
}

bool NestsWithin(const google::protobuf::Value& value, int levels) {
  if (!value.has_list_value() && !value.has_struct_value()) return true;
  return levels > 0 &&
         absl::c_all_of(
             value.list_value().values(),
             [&](const auto& item) { return NestsWithin(item, levels - 1); }) &&
         absl::c_all_of(value.struct_value().fields(), [&](const auto& field) {
           return NestsWithin(field.second, levels - 1);
         });
}

// A runner may put the file under this name in a folder of its own.
bool StaysInFolder(const std::string& name) {
  const os::Path path(name);
  return !name.empty() && name.find('\0') == std::string::npos &&
         path.is_relative() && absl::c_none_of(path, [](const os::Path& part) {
           return part == "..";
         });
}

absl::Status CheckCase(const v1::Case& job_case) {
  const auto refuse = [&](absl::string_view fault) {
    return absl::InvalidArgumentError(
        absl::StrCat("case ", job_case.id(), ": ", fault));
  };
  if (!AreValid(job_case.settings()))
    return refuse(absl::StrCat(
        "its settings are out of range: a time must be above 0 and at most ",
        FormatWait(kMaxSettingTime),
        ", and 1 <= min_rounds <= max_rounds <= ", kMaxRounds));
  for (const auto& [name, value] : job_case.params().fields()) {
    if (!NestsWithin(value, kMaxNesting)) {
      return refuse(
          absl::StrCat("a parameter may nest at most ", kMaxNesting, " deep"));
    }
  }
  for (const auto& [name, file] : job_case.files()) {
    if (!StaysInFolder(name))
      return refuse("a file's name must be relative, and have no \"..\"");
  }
  return absl::OkStatus();
}

absl::Status CheckLoads(const v1::Case& job_case,
                        const std::set<std::string>& ids) {
  const auto& loads = job_case.beside_case_ids();
  if (loads.size() <= catalog::kMaxLoads &&
      absl::c_all_of(loads, [&](const auto& id) { return ids.contains(id); }))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("case ", job_case.id(), ": its loads must be at most ",
                   catalog::kMaxLoads, " cases of the job"));
}

absl::Status CheckTimes(const v1::Job& job) {
  if (job.has_deadline_s() &&
      !(std::isfinite(job.deadline_s()) && job.deadline_s() > 0)) {
    return absl::InvalidArgumentError("a deadline must be a positive time");
  }
  if (job.has_reserve_s() &&
      (!IsSettingTime(job.reserve_s()) || !job.cases().empty())) {
    return absl::InvalidArgumentError(
        absl::StrCat("a reservation has no cases, and lasts at most ",
                     FormatWait(kMaxSettingTime)));
  }
  return absl::OkStatus();
}

std::string UpgradeAgent(absl::string_view lack) {
  return absl::StrCat("upgrade the agent, which is release ",
                      rpc::ThisVersion().release(), ": ", lack);
}

// What is free counts the page cache, which may hold the model already.
std::optional<std::string> WhyModelTooLarge(v1::Case job_case,
                                            const os::Path& root) {
  const std::optional<uint64_t> available = os::AvailableMemoryBytes(root);
  if (!available) return std::nullopt;
  // They have taken their share by now.
  job_case.clear_loads();
  return catalog::WhyModelDoesNotFit(
      job_case, {.bytes = static_cast<double>(*available),
                 .gpu_bytes = catalog::MayUseGpu(job_case)
                                  ? board::FreeGpuBytes(board::BoardFiles(root))
                                  : 0,
                 .is_free = true});
}

std::optional<std::string> WhyTooLarge(const catalog::WorkloadSpec& workload,
                                       const catalog::Params& params,
                                       const os::Path& root) {
  const std::optional<uint64_t> available = os::AvailableMemoryBytes(root);
  if (!available) return std::nullopt;
  const int cpus = os::UsableCpus(root);
  const int threads = std::min(cpus, params.Threads().value_or(cpus));
  const double needed =
      workload.memory_bytes(params, threads) + kMemoryReserveBytes;
  if (needed <= static_cast<double>(*available)) return std::nullopt;
  return absl::StrCat("the case needs ", FormatBytes(needed),
                      " of memory and the device has ", FormatBytes(*available),
                      " free; choose a smaller size or free some memory");
}

}  // namespace

absl::Status CheckJob(const v1::Job& job) {
  if (!storage::IsValidId(job.id())) {
    return absl::InvalidArgumentError(
        "a job's id must be 1 to 128 letters, digits, '-' and '_'");
  }
  if (job.owner().size() > kMaxOwnerBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("the name of a job's owner may have at most ",
                     kMaxOwnerBytes, " bytes"));
  }
  RETURN_IF_ERROR(CheckTimes(job));
  if ((job.cases().empty() && !job.has_reserve_s()) ||
      static_cast<size_t>(job.cases_size()) > kMaxCases) {
    return absl::InvalidArgumentError(
        absl::StrCat("a job must have 1 to ", kMaxCases, " cases"));
  }
  std::set<std::string> ids;
  for (const v1::Case& job_case : job.cases()) {
    if (!storage::IsValidId(job_case.id()) ||
        !ids.insert(job_case.id()).second) {
      return absl::InvalidArgumentError(
          "every case needs an id of its own, of letters, digits, '-' and '_'");
    }
    RETURN_IF_ERROR(CheckCase(job_case));
  }
  for (const v1::Case& job_case : job.cases())
    RETURN_IF_ERROR(CheckLoads(job_case, ids));
  return absl::OkStatus();
}

std::optional<std::string> WhyUnsupported(const v1::Case& job_case,
                                          const os::Path& root) {
  if (const catalog::Params given(job_case.params());
      given.Has(catalog::kWhyUnsupported))
    return given.Text(catalog::kWhyUnsupported);
  const absl::StatusOr<const catalog::WorkloadSpec*> found =
      catalog::FindWorkload(job_case.workload());
  if (!found.ok()) {
    return UpgradeAgent("it has no workload " + job_case.workload());
  }
  const catalog::WorkloadSpec& workload = **found;
  const uint32_t version = workload.VersionOn(job_case.backend());
  if (version != job_case.workload_version()) {
    const std::string versions = absl::StrCat(
        workload.name, " is version ", version, " on the agent and ",
        job_case.workload_version(), " on the coordinator");
    return version < job_case.workload_version()
               ? UpgradeAgent(versions)
               : "upgrade the coordinator: " + versions;
  }
  // The coordinator checked these against its own catalog.
  const absl::StatusOr<google::protobuf::Struct> params =
      catalog::CompleteParams(workload, job_case.backend(), job_case.params());
  if (!params.ok()) return UpgradeAgent(params.status().message());
  if (job_case.task().has_language()) return WhyModelTooLarge(job_case, root);
  return WhyTooLarge(workload, catalog::Params(*params), root);
}

}  // namespace boardbench::rounds
