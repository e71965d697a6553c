#include "coordinator/plan/device_job.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/selector.h"
#include "common/base/status_macros.h"
#include "coordinator/fleet/selector.h"
#include "workloads/catalog/catalog.h"
#include "workloads/command/rules.h"

namespace boardbench::plan {
namespace {

absl::Status CheckLoadsGoAlong(const v1::Job& job,
                               const std::vector<fleet::Device>& devices) {
  std::map<std::string, const v1::Case*> by_id;
  for (const v1::Case& job_case : job.cases()) by_id[job_case.id()] = &job_case;
  for (const v1::Case& timed : job.cases()) {
    for (const std::string& id : timed.beside_case_ids()) {
      const v1::Case& load = *by_id.at(id);
      for (const fleet::Device& device : devices) {
        if (!Selects(timed.on(), device.name, device.tags) ||
            Selects(load.on(), device.name, device.tags))
          continue;
        return absl::InvalidArgumentError(absl::StrCat(
            timed.label(), " is to run beside ", load.label(), ", which ",
            device.name, " does not get; give the two the same `on`"));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status MatchCasesToDevices(const std::vector<fleet::Device>& fleet,
                                 Plan& plan,
                                 std::vector<fleet::Device>& devices) {
  auto& cases = *plan.job.mutable_cases();
  std::map<std::string, std::set<std::string>> names_by_selector;
  for (const v1::Case& job_case : cases)
    names_by_selector[job_case.on()].insert(job_case.name());
  std::set<std::string> busy;
  std::set<std::string> unmet;
  for (const auto& [on, names] : names_by_selector) {
    const absl::Status known =
        on.empty()
            ? absl::OkStatus()
            : fleet::SelectDevices(fleet::DefaultDevices(fleet), {on}).status();
    if (!known.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("`on` of ", *names.begin(), ": ", known.message()));
    }
    unmet.insert(on);
    for (const fleet::Device& device : devices) {
      if (!Selects(on, device.name, device.tags)) continue;
      busy.insert(device.name);
      unmet.erase(on);
    }
    if (!unmet.contains(on)) continue;
    plan.notes.push_back(
        absl::StrCat("Leaving out ", absl::StrJoin(names, ", "),
                     ": no device of this run is \"", on, "\"."));
  }
  if (cases.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckLoadsGoAlong(plan.job, devices));
  if (busy.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "no case is for a device of this run; add --on ", *unmet.begin()));
  }
  cases.erase(std::remove_if(cases.begin(), cases.end(),
                             [&](const v1::Case& job_case) {
                               return unmet.contains(job_case.on());
                             }),
              cases.end());
  std::erase_if(devices, [&](const fleet::Device& device) {
    if (busy.contains(device.name)) return false;
    plan.notes.push_back(
        absl::StrCat("Leaving out ", device.name, ": no case is for it."));
    return true;
  });
  return absl::OkStatus();
}

bool DependsOnArch(const v1::Job& job) {
  return absl::c_any_of(job.cases(),
                        [](v1::Case copy) { return FillInArch("", copy); });
}

v1::Job JobFor(const v1::Job& job, const fleet::Device& device,
               const std::string& arch) {
  v1::Job own = job;
  auto& cases = *own.mutable_cases();
  cases.erase(std::remove_if(cases.begin(), cases.end(),
                             [&](const v1::Case& job_case) {
                               return !Selects(job_case.on(), device.name,
                                               device.tags);
                             }),
              cases.end());
  for (v1::Case& job_case : cases) {
    for (auto& program : *job_case.mutable_local_programs()) {
      if (!device.is_local()) program.second.clear();
    }
    if (!FillInArch(arch, job_case)) continue;
    job_case.set_arch(arch);
    const auto files = job_case.arch_files().find(arch);
    if (files == job_case.arch_files().end()) continue;
    job_case.mutable_files()->insert(files->second.files().begin(),
                                     files->second.files().end());
  }
  return own;
}

bool FillInArch(const std::string& arch, v1::Case& job_case) {
  if (catalog::RoleOf(job_case) != catalog::WorkloadRole::kCommand)
    return false;
  auto& fields = *job_case.mutable_params()->mutable_fields();
  bool changed = false;
  for (const char* name :
       {"command", "setup", "prepare", "cleanup", "env", "files", "outputs"}) {
    if (!fields.contains(name)) continue;
    command::ChangeTexts(fields[name], [&](std::string& text) {
      std::string filled =
          absl::StrReplaceAll(text, {{"${arch}", "${arch}"}, {"{arch}", arch}});
      changed |= filled != text;
      text = std::move(filled);
    });
  }
  return changed;
}

}  // namespace boardbench::plan
