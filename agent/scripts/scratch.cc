#include "agent/scripts/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/catalog/params.h"
#include "workloads/command/metric_file.h"
#include "workloads/command/rules.h"

namespace boardbench::scripts {
namespace {

namespace fs = std::filesystem;

// A short run may end within one tick of the file system's clock, so the file
// is dated back, to a day that every file system can hold.
constexpr time_t kUnwritten = 400'000'000;

absl::Status CheckName(const std::string& name) {
  if (command::IsScratchName(name)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the name \"", name, "\" is not a path inside the scratch folder"));
}

absl::Status Copy(const os::Path& from, const os::Path& to, bool executable) {
  RETURN_IF_ERROR(os::MakeDirectories(to.parent_path()));
  std::error_code error;
  fs::copy_file(from, to, error);
  if (!error) fs::permissions(to, fs::perms{executable ? 0755U : 0644U}, error);
  if (!error) return absl::OkStatus();
  return absl::ErrnoToStatus(error.value(), "cannot write " + to.string());
}

}  // namespace

absl::Status FillScratch(const v1::Case& job_case,
                         const storage::FileCache& files,
                         const os::Path& folder) {
  storage::RemoveTree(folder);
  RETURN_IF_ERROR(os::MakeDirectories(folder));
  const catalog::Params params(job_case.params());
  for (const std::string& name : params.Texts("folders")) {
    RETURN_IF_ERROR(CheckName(name));
    RETURN_IF_ERROR(os::MakeDirectories(folder / name));
  }
  const std::vector<std::string> listed = params.Texts("executables");
  const std::set<std::string> executables(listed.begin(), listed.end());
  for (const auto& [name, file] : job_case.files()) {
    RETURN_IF_ERROR(CheckName(name));
    ASSIGN_OR_RETURN(const os::Path cached, files.Locate(file, name));
    RETURN_IF_ERROR(storage::ExplainFullDisk(
        Copy(cached, folder / name, executables.contains(name))));
  }
  return absl::OkStatus();
}

void MarkUnwritten(const os::Path& path) {
  const timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = kUnwritten}};
  utimensat(AT_FDCWD, path.c_str(), times, 0);
}

absl::StatusOr<std::string> ReadWritten(const os::Path& folder,
                                        const std::string& name) {
  struct stat info {};
  if (stat((folder / name).c_str(), &info) != 0 || !S_ISREG(info.st_mode) ||
      info.st_mtim.tv_sec == kUnwritten) {
    return absl::NotFoundError(
        absl::StrCat("the command did not write ", name,
                     " in its working folder; it must do so in every run"));
  }
  if (static_cast<size_t>(info.st_size) > command::kMaxMetricFileBytes) {
    return absl::OutOfRangeError(absl::StrCat(
        name, " is past the limit of ",
        FormatBytes(command::kMaxMetricFileBytes), "; write a summary"));
  }
  return os::ReadFile(folder / name, command::kMaxMetricFileBytes);
}

}  // namespace boardbench::scripts
