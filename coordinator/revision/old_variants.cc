#include "coordinator/revision/old_variants.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/catalog/catalog.h"
#include "workloads/command/rules.h"

namespace boardbench::revision {
namespace {

using Files = catalog::ParamSpec::Files;

const std::vector<catalog::ParamSpec>& ParamsOf(const v1::Case& job_case) {
  return (*catalog::FindWorkload(job_case.workload()))->params;
}

// The digests of what it sends, by name.
std::map<std::string, std::string> SentBy(const v1::Case& job_case) {
  std::map<std::string, std::string> sent;
  for (const auto& [name, file] : job_case.files()) sent[name] = file.sha256();
  for (const auto& [arch, set] : job_case.arch_files()) {
    for (const auto& [name, file] : set.files()) sent[name] = file.sha256();
  }
  return sent;
}

// What the case names of its work, as the suite writes it.
std::vector<std::string> NamedBy(const v1::Case& job_case,
                                 const os::Path& directory) {
  const catalog::Params params(job_case.params());
  std::vector<std::string> names;
  for (const catalog::ParamSpec& param : ParamsOf(job_case)) {
    if (param.names != Files::kWork || !params.Has(param.name)) continue;
    const catalog::ParamValue& value = params.Find(param.name);
    if (value.has_string_value()) names.push_back(value.string_value());
    for (const catalog::ParamValue& item : value.list_value().values()) {
      names.push_back(item.has_string_value()
                          ? item.string_value()
                          : catalog::Params(item.struct_value()).Text("from"));
    }
  }
  if (!catalog::IsCommand(job_case) || params.Has("files")) return names;
  for (const auto& [name, digest] : SentBy(job_case)) {
    if (absl::c_any_of(job_case.arch_files(),
                       [&, &file = name](const auto& set) {
                         return set.second.files().contains(file);
                       }))
      names.push_back(name);
  }
  for (const char* role : command::kCommandParams) {
    for (std::string& name : suite::NamedFiles(params.Texts(role), directory))
      names.push_back(std::move(name));
  }
  return names;
}

// Plans a suite again, with the commit's files.
class OldPlanner {
 public:
  OldPlanner(const suite::Suite& suite, const Checkout& checkout)
      : suite_(suite),
        directory_(std::filesystem::absolute(suite.directory / ".")),
        checkout_(checkout) {}

  absl::StatusOr<plan::Plan> Plan(const v1::Job& present) const {
    RETURN_IF_ERROR(CheckOut(present));
    suite::Suite old = suite_;
    old.directory = *checkout_.Counterpart(directory_);
    RETURN_IF_ERROR(os::MakeDirectories(old.directory));
    for (suite::CaseTable& table : old.tables) {
      for (suite::Sweep& sweep : table.sweeps) {
        Redirect(*sweep.param, sweep.values);
        for (auto& [backend, values] : sweep.by_backend)
          Redirect(*sweep.param, values);
      }
    }
    absl::StatusOr<plan::Plan> plan = plan::MakePlan(old);
    if (plan.ok()) return plan;
    return absl::InvalidArgumentError(absl::StrCat(
        "with that commit's files, ",
        absl::StrReplaceAll(plan.status().message(),
                            {{(checkout_.root() / "").string(), ""}})));
  }

 private:
  absl::Status CheckOut(const v1::Job& present) const {
    if (!checkout_.Counterpart(directory_))
      return absl::InvalidArgumentError(
          "the suite is outside git's working tree");
    // By its place in the checkout.
    std::map<std::string, std::string> names;
    std::set<std::string> wanted;
    for (const v1::Case& job_case : present.cases()) {
      for (const std::string& name : NamedBy(job_case, directory_)) {
        const std::optional<os::Path> place =
            checkout_.Counterpart(directory_ / name);
        if (!place) continue;
        wanted.insert(*place);
        // A model's weights, and the form that it was compiled from.
        if (job_case.has_task()) wanted.insert(Beside(*place));
        if (os::Exists(directory_ / name)) names[*place] = name;
      }
    }
    RETURN_IF_ERROR(checkout_.Fill(wanted));
    for (const auto& [place, name] : names) {
      if (os::Exists(place) || ShareEnvironment(directory_ / name)) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          "that commit has no ", name,
          ". Commit it there, or have `setup` build it; for data that both "
          "share, give the command an absolute path on the device"));
    }
    return absl::OkStatus();
  }

  static std::string Beside(const os::Path& model) {
    const std::string name = model.filename();
    return model.parent_path() / name.substr(0, name.find_first_of("._"));
  }

  // A virtual environment is in no commit, and is not sent.
  bool ShareEnvironment(const os::Path& program) const {
    if (!suite::EnvironmentOf(program)) return false;
    const os::Path home =
        program.lexically_normal().parent_path().parent_path();
    const std::optional<os::Path> link = checkout_.Counterpart(home);
    if (!link || !os::MakeDirectories(link->parent_path()).ok()) return false;
    std::error_code error;
    create_directory_symlink(home, *link, error);
    return !error;
  }

  void Redirect(const catalog::ParamSpec& param,
                std::vector<catalog::ParamValue>& values) const {
    const auto redirect = [&](std::string& text) {
      if (absl::c_linear_search(param.words, text)) return;
      const os::Path now = (directory_ / text).lexically_normal();
      const std::optional<os::Path> then = param.names == Files::kWork
                                               ? checkout_.Counterpart(now)
                                               : std::nullopt;
      if (!then || os::Path(text).is_absolute()) text = then.value_or(now);
    };
    for (catalog::ParamValue& value : values) {
      if (param.names != Files::kNone) command::ChangeTexts(value, redirect);
    }
  }

  const suite::Suite& suite_;
  const os::Path directory_;
  const Checkout& checkout_;
};

// It keeps its files, and what was read from them, and takes the rest from the
// present case, so that nothing shows the checkout's folder.
v1::Case AsOldVariant(v1::Case old, const v1::Case& present,
                      const std::string& name) {
  old.set_id(
      pki::Sha256Of("old " + present.id()).substr(0, present.id().size()));
  old.set_name(absl::StrCat(present.name(), "@", name));
  old.set_label(absl::StrCat(present.label(), " @", name));
  old.set_group("against-" + old.id());
  *old.mutable_local_programs() = present.local_programs();
  for (const catalog::ParamSpec& param : ParamsOf(present)) {
    const auto written = present.params().fields().find(param.name);
    if (param.names != Files::kNone &&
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
  ASSIGN_OR_RETURN(plan::Plan old, OldPlanner(suite, *checkout).Plan(plan.job));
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
