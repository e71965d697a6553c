#include "coordinator/revision/old_plan.h"

#include <filesystem>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "coordinator/revision/shared_paths.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/catalog/catalog.h"
#include "workloads/command/rules.h"

namespace boardbench::revision {
namespace {

using Files = catalog::ParamSpec::Files;

const std::vector<catalog::ParamSpec>& ParamsOf(const v1::Case& job_case) {
  return (*catalog::FindWorkload(job_case.workload()))->params;
}

// What the case names of its work, as the suite writes it.
std::vector<std::string> NamedBy(const v1::Case& job_case,
                                 const os::Path& directory) {
  const catalog::Params params(job_case.params());
  std::vector<std::string> names;
  for (const catalog::ParamSpec& param : ParamsOf(job_case)) {
    if (param.names != Files::kWork || !params.Has(param.name)) continue;
    const catalog::ParamValue& value = params.Find(param.name);
    if (value.has_string_value() &&
        !absl::c_linear_search(param.words, value.string_value()))
      names.push_back(value.string_value());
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

class OldPlanner {
 public:
  OldPlanner(const suite::Suite& suite, const Checkout& checkout)
      : suite_(suite),
        directory_(std::filesystem::absolute(suite.directory / ".")),
        checkout_(checkout) {}

  absl::StatusOr<plan::Plan> Plan(const v1::Job& present) const {
    RETURN_IF_ERROR(CheckNoChangeIsShared(checkout_, present));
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
      std::vector<std::string> named = NamedBy(job_case, directory_);
      // Git sees no change in a file that it does not track, such as a build.
      for (const std::string& path : AbsolutePathsIn(job_case)) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(path, ignored)) {
          named.push_back(path);
        } else if (const auto place = checkout_.Counterpart(
                       std::filesystem::canonical(path, ignored));
                   place && !ignored) {
          wanted.insert(*place / "");
        }
      }
      for (const std::string& name : named) {
        const std::optional<os::Path> place =
            checkout_.Counterpart(directory_ / name);
        if (!place) continue;
        wanted.insert(*place);
        // Its weights, and the form that it was compiled from, lie beside it.
        if (job_case.has_task()) wanted.insert(place->parent_path() / "");
        if (os::Exists(directory_ / name)) names[*place] = name;
      }
    }
    RETURN_IF_ERROR(checkout_.Fill(wanted));
    for (const auto& [place, name] : names) {
      if (os::Exists(place) || ShareEnvironment(directory_ / name)) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          "that commit has no ", name,
          ", so there is nothing to pair it with. Have `setup` make what git "
          "ignores, or keep it outside the repository; pair a renamed file by "
          "hand, with `against`"));
    }
    return absl::OkStatus();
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

}  // namespace

std::map<std::string, std::string> SentBy(const v1::Case& job_case) {
  std::map<std::string, std::string> sent;
  for (const auto& [name, file] : job_case.files()) sent[name] = file.sha256();
  for (const auto& [arch, set] : job_case.arch_files()) {
    for (const auto& [name, file] : set.files()) sent[name] = file.sha256();
  }
  return sent;
}

absl::StatusOr<plan::Plan> PlanAsOf(const Checkout& checkout,
                                    const suite::Suite& suite,
                                    const v1::Job& present) {
  return OldPlanner(suite, checkout).Plan(present);
}

}  // namespace boardbench::revision
