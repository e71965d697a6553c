#include "agent/scripts/scratch.h"

#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "workloads/catalog/params.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

namespace fs = std::filesystem;

absl::Status CheckName(const std::string& name) {
  if (IsScratchName(name)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the name \"", name, "\" is not a path inside the scratch folder"));
}

absl::Status Copy(const Path& from, const Path& to, bool executable) {
  RETURN_IF_ERROR(MakeDirectories(to.parent_path()));
  std::error_code error;
  fs::copy_file(from, to, error);
  if (!error) fs::permissions(to, fs::perms{executable ? 0755U : 0644U}, error);
  if (!error) return absl::OkStatus();
  return absl::ErrnoToStatus(error.value(), "cannot write " + to.string());
}

}  // namespace

absl::Status FillScratch(const v1::Case& job_case, const FileCache& files,
                         const Path& folder) {
  RemoveTree(folder);
  RETURN_IF_ERROR(MakeDirectories(folder));
  const Params params(job_case.params());
  for (const std::string& name : params.Texts("folders")) {
    RETURN_IF_ERROR(CheckName(name));
    RETURN_IF_ERROR(MakeDirectories(folder / name));
  }
  const std::vector<std::string> listed = params.Texts("executables");
  const std::set<std::string> executables(listed.begin(), listed.end());
  for (const auto& [name, file] : job_case.files()) {
    RETURN_IF_ERROR(CheckName(name));
    ASSIGN_OR_RETURN(const Path cached, files.Locate(file, name));
    RETURN_IF_ERROR(ExplainFullDisk(
        Copy(cached, folder / name, executables.contains(name))));
  }
  return absl::OkStatus();
}

}  // namespace boardbench
