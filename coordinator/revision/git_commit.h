// The commit that a run was made from.
#ifndef BOARDBENCH_COORDINATOR_REVISION_GIT_COMMIT_H_
#define BOARDBENCH_COORDINATOR_REVISION_GIT_COMMIT_H_

#include <optional>
#include <string>

#include "common/os/files.h"

namespace boardbench::revision {

struct GitCommit {
  std::string id;
  // Tracked files differ from it.
  bool dirty = false;
};

// Absent outside a repository, before its first commit, and without git.
std::optional<GitCommit> FindGitCommit(const os::Path& directory);

// From what `git status --porcelain=v2 --branch` prints.
std::optional<GitCommit> ParseGitStatus(const std::string& status);

}  // namespace boardbench::revision

#endif  // BOARDBENCH_COORDINATOR_REVISION_GIT_COMMIT_H_
