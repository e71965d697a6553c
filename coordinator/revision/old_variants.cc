#include "coordinator/revision/old_variants.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "coordinator/revision/old_plan.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::revision {
namespace {

// It keeps its files, and what was read from them, and takes the rest from the
// present case, so that nothing shows the checkout's folder.
v1::Case AsOldVariant(v1::Case old, const v1::Case& present,
                      const std::string& name) {
  old.set_id(
      pki::Sha256Of("old " + present.id()).substr(0, present.id().size()));
  old.set_name(absl::StrCat(present.name(), "@", name));
  old.set_label(absl::StrCat(present.label(), " @", name));
  old.set_group("against-" + old.id());
  // Under the same load, so that a change in the case is all that shows.
  *old.mutable_beside_case_ids() = present.beside_case_ids();
  *old.mutable_local_programs() = present.local_programs();
  for (const catalog::ParamSpec& param :
       (*catalog::FindWorkload(present.workload()))->params) {
    const auto written = present.params().fields().find(param.name);
    if (param.names != catalog::ParamSpec::Files::kNone &&
        written != present.params().fields().end())
      (*old.mutable_params()->mutable_fields())[param.name] = written->second;
  }
  // It is the present case that must come up to this.
  old.mutable_params()->mutable_fields()->erase("expect");
  if (old.has_task()) {
    old.mutable_task()->set_name(present.task().name());
    old.mutable_task()->set_network(present.task().network());
  }
  return old;
}

// What a user would not expect of the pairs.
class Surprises {
 public:
  void Note(const v1::Case& old, const v1::Case& present) {
    const auto then = SentBy(old);
    const auto now = SentBy(present);
    any_change_ |= then != now;
    for (const auto& [name, digest] : now) {
      if (!then.contains(name)) added_.insert(name);
    }
  }

  void Tell(const std::string& name, std::vector<std::string>& notes) const {
    constexpr size_t kMostNamed = 5;
    if (!any_change_) {
      notes.push_back(absl::StrCat("Every file that is sent is as ", name,
                                   " has it. If the change is in another, send "
                                   "that too, with `files` or --file."));
    }
    if (added_.empty()) return;
    std::vector<std::string> named(added_.begin(), added_.end());
    named.resize(std::min(named.size(), kMostNamed));
    notes.push_back(absl::StrCat(
        "The old variants run without ", Count(added_.size(), "file"), " that ",
        name, " lacks: ", absl::StrJoin(named, ", "),
        added_.size() > kMostNamed ? " and more." : "."));
  }

 private:
  bool any_change_ = false;
  std::set<std::string> added_;
};

absl::Status Pair(plan::Plan old, const std::string& name, plan::Plan& plan) {
  if (old.job.cases_size() != plan.job.cases_size()) {
    return absl::InvalidArgumentError(
        "that commit's model suits other back ends; name those of both in "
        "`backend`");
  }
  v1::Job paired;
  Surprises surprises;
  for (int i = 0; i < plan.job.cases_size(); ++i) {
    v1::Case present = plan.job.cases(i);
    if (!SentBy(present).empty()) {
      const v1::Case& variant = *paired.add_cases() =
          AsOldVariant(old.job.cases(i), present, name);
      present.set_against_case_id(variant.id());
      present.set_group(variant.group());
      surprises.Note(variant, present);
    }
    *paired.add_cases() = std::move(present);
  }
  if (paired.cases_size() == plan.job.cases_size()) {
    return absl::InvalidArgumentError(
        "no case has a file that could differ; name your script or model by a "
        "path in the repository, or send it with `files` or --file");
  }
  if (std::cmp_greater(paired.cases_size(), kMaxCases)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the old variants take the suite past the limit of ",
                     kMaxCases, " cases; split it"));
  }
  surprises.Tell(name, plan.notes);
  plan.job.mutable_cases()->Swap(paired.mutable_cases());
  plan.files.merge(old.files);
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Checkout>> TryAdding(const suite::Suite& suite,
                                                    const std::string& ref,
                                                    const std::string& name,
                                                    plan::Plan& plan) {
  if (absl::c_any_of(suite.tables, [](const suite::CaseTable& table) {
        return !table.against.empty();
      })) {
    return absl::InvalidArgumentError(
        "the suite pairs its own variants with `against`; use one or the "
        "other");
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Checkout> checkout,
                   Checkout::Open(suite.directory / ".", ref));
  ASSIGN_OR_RETURN(plan::Plan old, PlanAsOf(*checkout, suite, plan.job));
  RETURN_IF_ERROR(Pair(std::move(old), ValidUtf8(name), plan));
  return checkout;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Checkout>> AddOldVariants(
    const suite::Suite& suite, const std::string& ref, const std::string& name,
    plan::Plan& plan) {
  absl::StatusOr<std::unique_ptr<Checkout>> checkout =
      TryAdding(suite, ref, name, plan);
  if (checkout.ok()) return checkout;
  return absl::InvalidArgumentError(
      absl::StrCat("--against ", name, ": ", checkout.status().message()));
}

}  // namespace boardbench::revision
