#include "coordinator/plan/command_files.h"

#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/plan/device_job.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

// As `uname -m` prints them.
constexpr const char* kArchitectures[] = {
    "x86_64", "aarch64", "armv7l",  "armv6l", "armv8l",
    "i686",   "riscv64", "ppc64le", "s390x",  "loongarch64"};

struct ArchSelection {
  FileSelection chosen;
  // The scratch names of what the commands start.
  std::set<std::string> programs;
};

absl::StatusOr<ArchSelection> SelectFor(const v1::Case& job_case,
                                        const Path& directory,
                                        CredentialFiles& credentials) {
  const Params params(job_case.params());
  ArchSelection selection;
  ASSIGN_OR_RETURN(selection.chosen,
                   SelectFiles(params, directory, credentials));
  for (const char* role : kCommandParams) {
    const std::vector<std::string> words = params.Texts(role);
    if (!words.empty()) selection.programs.insert(PlainName(words.front()));
  }
  return selection;
}

// Under "" alone, if the architecture makes no difference to the files.
absl::StatusOr<std::map<std::string, ArchSelection>> SelectByArch(
    const v1::Case& job_case, const Path& directory,
    CredentialFiles& credentials) {
  std::map<std::string, ArchSelection> by_arch;
  // What a device gets for which there is nothing of its own.
  const absl::StatusOr<ArchSelection> neutral =
      SelectFor(job_case, directory, credentials);
  for (const char* arch : kArchitectures) {
    v1::Case filled = job_case;
    if (!FillInArch(arch, filled)) break;
    absl::StatusOr<ArchSelection> own =
        SelectFor(filled, directory, credentials);
    if (absl::IsNotFound(own.status())) continue;
    RETURN_IF_ERROR(own.status());
    if (!neutral.ok() || own->chosen.files != neutral->chosen.files)
      by_arch[arch] = *std::move(own);
  }
  if (!by_arch.empty()) return by_arch;
  if (!neutral.ok() &&
      absl::StrContains(neutral.status().message(), "{arch}")) {
    return absl::InvalidArgumentError(absl::StrCat(
        neutral.status().message(),
        ", and {arch} stands for `uname -m`, such as x86_64 or aarch64"));
  }
  ASSIGN_OR_RETURN(by_arch[""], neutral);
  return by_arch;
}

bool MayRun(const Path& source) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  return (fs::status(source, ignored).permissions() & fs::perms::owner_exec) !=
         fs::perms::none;
}

}  // namespace

absl::Status CommandFiles::Attach(v1::Case& job_case) {
  ASSIGN_OR_RETURN(const auto by_arch,
                   SelectByArch(job_case, directory_, credentials_));
  std::set<std::string> executables;
  std::set<std::string> folders;
  for (const auto& [arch, own] : by_arch) {
    auto& files = arch.empty()
                      ? *job_case.mutable_files()
                      : *(*job_case.mutable_arch_files())[arch].mutable_files();
    for (const auto& [name, source] : own.chosen.files) {
      ASSIGN_OR_RETURN(files[name], Read(source));
      // A program that came through Windows or an archive has lost its mode.
      if (own.programs.contains(name) || MayRun(source))
        executables.insert(name);
    }
    folders.insert(own.chosen.empty_folders.begin(),
                   own.chosen.empty_folders.end());
    withheld_.insert(own.chosen.withheld.begin(), own.chosen.withheld.end());
    job_case.mutable_local_programs()->insert(own.chosen.local_programs.begin(),
                                              own.chosen.local_programs.end());
  }
  auto& fields = *job_case.mutable_params()->mutable_fields();
  if (!executables.empty())
    fields["executables"] =
        TextListValue({executables.begin(), executables.end()});
  if (!folders.empty())
    fields["folders"] = TextListValue({folders.begin(), folders.end()});
  return absl::OkStatus();
}

absl::StatusOr<v1::FileRef> CommandFiles::Read(const Path& source) {
  if (!read_.contains(source)) {
    ASSIGN_OR_RETURN(read_[source], AddFile(source, files_));
  }
  return read_[source];
}

}  // namespace boardbench
