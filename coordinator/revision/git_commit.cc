#include "coordinator/revision/git_commit.h"

#include <poll.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/os/process.h"

namespace boardbench::revision {
namespace {

constexpr int kPatienceMs = 10'000;
// Enough for the header and the first changed file.
constexpr size_t kMostOutput = 16 << 10;

// Saves starting git for nothing.
bool IsInRepository(const os::Path& directory) {
  std::error_code error;
  for (os::Path path = std::filesystem::canonical(directory, error);
       !error && !os::Exists(path / ".git"); path = path.parent_path()) {
    if (path == path.root_path()) return false;
  }
  return !error;
}

std::string GitStatus(const os::Path& directory) {
  absl::StatusOr<os::SocketPair> output = os::SocketPair::Create();
  if (!output.ok()) return "";
  const absl::StatusOr<os::Child> git = os::Child::Spawn(
      {"/usr/bin/env", "git", "--no-optional-locks", "-C", directory.string(),
       "status", "--porcelain=v2", "--branch", "--untracked-files=no"},
      {-1, output->theirs.get(), -1});
  output->theirs.Close();
  std::string text;
  pollfd readable{.fd = output->ours.get(), .events = POLLIN};
  while (git.ok() && text.size() < kMostOutput &&
         poll(&readable, 1, kPatienceMs) > 0) {
    char buffer[4096];
    const ssize_t count = read(readable.fd, buffer, sizeof buffer);
    if (count <= 0) break;
    text.append(buffer, count);
  }
  return text;
}

}  // namespace

std::optional<GitCommit> FindGitCommit(const os::Path& directory) {
  if (!IsInRepository(directory)) return std::nullopt;
  return ParseGitStatus(GitStatus(directory));
}

std::optional<GitCommit> ParseGitStatus(const std::string& status) {
  GitCommit commit;
  for (absl::string_view line :
       absl::StrSplit(status, '\n', absl::SkipEmpty())) {
    commit.dirty |= line.front() != '#';
    if (absl::ConsumePrefix(&line, "# branch.oid "))
      commit.id = std::string(line);
  }
  if (commit.id.empty() || !absl::ascii_isxdigit(commit.id.front()))
    return std::nullopt;
  return commit;
}

}  // namespace boardbench::revision
