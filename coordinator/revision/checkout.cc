#include "coordinator/revision/checkout.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "coordinator/console/tool.h"

namespace boardbench::revision {
namespace {

// Up to its first wildcard.
std::string FixedStart(const std::string& pattern) {
  return pattern.substr(0, pattern.find_first_of("*?[{"));
}

std::string WithoutLineEnd(const std::string& line) {
  return std::string(absl::StripSuffix(line, "\n"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Checkout>> Checkout::Open(
    const os::Path& directory, const std::string& ref) {
  std::unique_ptr<Checkout> checkout(new Checkout(directory));
  RETURN_IF_ERROR(checkout->Begin(ref));
  return checkout;
}

Checkout::~Checkout() {
  std::error_code ignored;
  if (!folder_.empty()) remove_all(folder_, ignored);
}

std::optional<os::Path> Checkout::Counterpart(const os::Path& path) const {
  // Links in the repository are left for the commit's own to stand in for.
  std::error_code ignored;
  const os::Path whole = absolute(path, ignored).lexically_normal();
  os::Path above;
  for (const os::Path& part : whole) {
    above /= part;
    if (equivalent(above, top_, ignored))
      return (root() / whole.lexically_relative(above)).lexically_normal();
  }
  const os::Path resolved = weakly_canonical(whole, ignored);
  return resolved.empty() || resolved == whole ? std::nullopt
                                               : Counterpart(resolved);
}

absl::Status Checkout::Fill(const std::set<std::string>& wanted) const {
  ASSIGN_OR_RETURN(const std::string listing, Git({"ls-files", "-z"}));
  const std::set<std::string> tracked =
      absl::StrSplit(listing, '\0', absl::SkipEmpty());
  const std::string prefix = root() / "";
  std::set<std::string> chosen;
  for (const std::string& pattern : wanted) {
    const std::string start =
        FixedStart(pattern.substr(std::min(prefix.size(), pattern.size())));
    for (auto name = tracked.lower_bound(start);
         name != tracked.end() && name->starts_with(start); ++name)
      chosen.insert(*name);
  }
  std::string names;
  for (const std::string& name : chosen) names.append(name).push_back('\0');
  return Git({"checkout-index", "--force", "-z", "--stdin",
              "--prefix=" + prefix},
             names)
      .status();
}

absl::StatusOr<std::string> Checkout::Git(
    const std::vector<std::string>& arguments, const std::string& input) const {
  std::vector<std::string> command = {
      absl::StrCat("GIT_INDEX_FILE=", (folder_ / "index").string()), "git",
      "-C", top_};
  // Each of these would write into the repository, or start a program.
  for (const char* setting :
       {"core.splitIndex=false", "core.fsmonitor=", "core.hooksPath=/dev/null",
        "core.sparseCheckout=false"})
    command.insert(command.end(), {"-c", setting});
  command.insert(command.end(), arguments.begin(), arguments.end());
  ASSIGN_OR_RETURN(const console::ToolResult git,
                   console::RunTool(std::move(command), input));
  if (git.ok) return git.out;
  return absl::InvalidArgumentError(
      git.missing ? "git is not installed; install it"
                  : "git says: " + console::LastLines(git.errors));
}

absl::Status Checkout::Begin(const std::string& ref) {
  std::error_code ignored;
  std::string folder = absolute(
      std::filesystem::temp_directory_path(ignored) / "boardbench-XXXXXX",
      ignored);
  if (mkdtemp(folder.data()) == nullptr) return os::FileError("create", folder);
  folder_ = folder;
  const absl::StatusOr<std::string> top = Git({"rev-parse", "--show-toplevel"});
  if (!top.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it needs ", absolute(top_, ignored).lexically_normal().string(),
        " to be in a git repository, and ", top.status().message()));
  }
  top_ = WithoutLineEnd(*top);
  const absl::StatusOr<std::string> commit =
      Git({"rev-parse", "--verify", "--end-of-options", ref + "^{commit}"});
  if (!commit.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the repository in ", top_.string(),
                     " has no such commit; check its name, or fetch it, which "
                     "a shallow clone in CI needs: git fetch origin "
                     "BRANCH:refs/remotes/origin/BRANCH"));
  }
  commit_ = WithoutLineEnd(*commit);
  return Git({"read-tree", commit_}).status();
}

}  // namespace boardbench::revision
