// Which of the user's files a command takes with it.
#ifndef BOARDBENCH_COORDINATOR_SUITE_FILE_SELECTION_H_
#define BOARDBENCH_COORDINATOR_SUITE_FILE_SELECTION_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/suite/credential_files.h"
#include "workloads/catalog/params.h"

namespace boardbench::suite {

// Where `run` puts what `outputs` brought back. It is never sent out again.
inline constexpr char kOutputsFolder[] = "boardbench-outputs";

// The part of an argument that may be a path: all of it, or what follows the
// "=" of an option.
std::string PathInArgument(const std::string& argument);

// The files and folders below `directory` that `arguments` name.
std::vector<std::string> NamedFiles(const std::vector<std::string>& arguments,
                                    const os::Path& directory);

// The file that marks the virtual environment whose program this is, if any.
std::optional<os::Path> EnvironmentOf(const os::Path& program);

struct FileSelection {
  // By name in the scratch folder.
  std::map<std::string, os::Path> files;
  std::set<std::string> empty_folders;
  // Credentials that a folder or a pattern would have taken along.
  std::set<std::string> withheld;
  // As in v1::Case. A copy of one would lack its environment.
  std::map<std::string, std::string> local_programs;
};

// What the case's `files` lists, else what its commands name. NotFound if a
// listed one is not there.
absl::StatusOr<FileSelection> SelectFiles(const catalog::Params& params,
                                          const os::Path& directory,
                                          CredentialFiles& credentials);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_FILE_SELECTION_H_
