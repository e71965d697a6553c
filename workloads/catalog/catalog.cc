#include "workloads/catalog/catalog.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/catalog/beside_param.h"
#include "workloads/catalog/cores_param.h"
#include "workloads/catalog/outside.h"

namespace boardbench::catalog {
namespace {

using Makers = std::vector<std::function<WorkloadSpec()>>;

Makers& Registry() {
  static auto* const makers = new Makers;
  return *makers;
}

const WorkloadSpec* Registered(const std::string& name) {
  for (const WorkloadSpec& spec : AllWorkloads()) {
    if (spec.name == name) return &spec;
  }
  return nullptr;
}

}  // namespace

uint32_t WorkloadSpec::VersionOn(const std::string& backend) const {
  const auto revision = revisions.find(backend);
  return version + (revision == revisions.end() ? 0 : revision->second);
}

const ParamSpec* WorkloadSpec::FindParam(const std::string& param) const {
  for (const ParamSpec& spec : params) {
    if (spec.name == param) return &spec;
  }
  return nullptr;
}

bool RegisterWorkload(std::function<WorkloadSpec()> make) {
  Registry().push_back(std::move(make));
  return true;
}

bool RegisterWorkload(WorkloadSpec spec) {
  return RegisterWorkload(
      [spec = std::move(spec)]() mutable { return std::move(spec); });
}

const std::vector<WorkloadSpec>& AllWorkloads() {
  static const auto* const kAll = [] {
    auto* all = new std::vector<WorkloadSpec>;
    for (const auto& make : Registry()) {
      WorkloadSpec& workload = all->emplace_back(make());
      workload.params.push_back(CoresParam());
      workload.params.push_back(BesideParam());
      absl::c_move(ConditionParams(), std::back_inserter(workload.params));
    }
    std::ranges::sort(*all, {}, &WorkloadSpec::name);
    return all;
  }();
  return *kAll;
}

absl::StatusOr<const WorkloadSpec*> FindWorkload(const std::string& name) {
  if (const WorkloadSpec* workload = Registered(name)) return workload;
  std::vector<std::string> names;
  names.reserve(AllWorkloads().size());
  for (const WorkloadSpec& workload : AllWorkloads())
    names.push_back(workload.name);
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown workload \"", name, "\"; ", SuggestName(name, names)));
}

WorkloadRole RoleOf(const std::string& workload) {
  const WorkloadSpec* spec = Registered(workload);
  return spec == nullptr ? WorkloadRole::kKernel : spec->role;
}

bool IsProbe(const v1::Case& spec) {
  return RoleOf(spec) >= WorkloadRole::kArithmeticProbe;
}

double TrafficBytes(const v1::Case& spec) {
  const WorkloadSpec* workload = Registered(spec.workload());
  const bool rereads = workload != nullptr && workload->passes != nullptr;
  return spec.work().bytes() *
         (rereads ? std::max(workload->passes(Params(spec.params())), 1.0) : 1);
}

bool IsVariantParam(const std::string& name) {
  static const auto* const kNames = [] {
    auto* names = new std::set<std::string>;
    for (const WorkloadSpec& workload : AllWorkloads()) {
      for (const ParamSpec& param : workload.params) {
        if (param.variant && workload.role == WorkloadRole::kKernel)
          names->insert(param.name);
      }
    }
    return names;
  }();
  return kNames->contains(name);
}

const WorkloadSpec& WorkloadWith(WorkloadRole role) {
  return *absl::c_find_if(AllWorkloads(), [&](const WorkloadSpec& spec) {
    return spec.role == role;
  });
}

absl::Status CheckBackend(const WorkloadSpec& workload,
                          const std::string& backend) {
  if (absl::c_linear_search(workload.backends, backend) ||
      (workload.role == WorkloadRole::kModel && IsOutsideRuntime(backend))) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(workload.name, " has no back end \"", backend, "\"; ",
                   SuggestName(backend, workload.backends)));
}

absl::StatusOr<google::protobuf::Struct> CompleteParams(
    const WorkloadSpec& workload, const std::string& backend,
    const google::protobuf::Struct& given) {
  RETURN_IF_ERROR(CheckBackend(workload, backend));
  for (const auto& [name, value] : given.fields()) {
    const ParamSpec* spec = workload.FindParam(name);
    if (spec == nullptr || !spec->AppliesTo(backend)) {
      return absl::InvalidArgumentError(absl::StrCat(
          workload.name, " on ", backend, " has no parameter \"", name, "\""));
    }
    RETURN_IF_ERROR(spec->Check(value));
  }
  google::protobuf::Struct complete = given;
  for (const ParamSpec& spec : workload.params) {
    if (spec.default_value && spec.AppliesTo(backend)) {
      complete.mutable_fields()->insert({spec.name, *spec.default_value});
    }
    if (spec.required && spec.AppliesTo(backend) &&
        !complete.fields().contains(spec.name)) {
      return absl::InvalidArgumentError(
          absl::StrCat("this ", workload.name, " case needs `", spec.name,
                       "`: ", spec.DescribeValues()));
    }
  }
  if (workload.check != nullptr) {
    RETURN_IF_ERROR(workload.check(Params(complete)));
  }
  return complete;
}

}  // namespace boardbench::catalog
