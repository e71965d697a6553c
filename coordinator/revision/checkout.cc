#include "coordinator/revision/checkout.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/os/temp_folder.h"
#include "coordinator/console/tool.h"

namespace boardbench::revision {
namespace {

// Up to its first wildcard.
std::string FixedStart(const std::string& pattern) {
  return pattern.substr(0, pattern.find_first_of("*?[{"));
}

struct Entry {
  bool is_link() const { return mode == "120000"; }
  bool is_submodule() const { return mode == "160000"; }

  std::string mode;
  std::string object;
};

// By path, from `git ls-files --stage -z`.
std::map<std::string, Entry> ReadEntries(const std::string& listing) {
  std::map<std::string, Entry> entries;
  for (const absl::string_view line :
       absl::StrSplit(listing, '\0', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> halves =
        absl::StrSplit(line, absl::MaxSplits('\t', 1));
    const std::pair<std::string, std::string> words =
        absl::StrSplit(halves.first, ' ');
    entries[halves.second] = {words.first, words.second};
  }
  return entries;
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
  ASSIGN_OR_RETURN(const std::string listing,
                   Git({"ls-files", "--stage", "-z"}));
  const std::map<std::string, Entry> tracked = ReadEntries(listing);
  const std::string prefix = root() / "";
  std::map<std::string, Entry> chosen;
  for (const std::string& pattern : wanted) {
    const std::string start =
        FixedStart(pattern.substr(std::min(prefix.size(), pattern.size())));
    for (auto entry = tracked.lower_bound(start);
         entry != tracked.end() && entry->first.starts_with(start); ++entry)
      chosen.insert(*entry);
    // The way there may lead through a link or a submodule.
    for (os::Path above = start; !above.empty(); above = above.parent_path()) {
      if (tracked.contains(above)) chosen.insert(*tracked.find(above));
    }
  }
  // A link may lead anywhere.
  if (std::ranges::any_of(
          chosen, [](const auto& entry) { return entry.second.is_link(); }))
    chosen = tracked;
  std::string names;
  for (const auto& [name, entry] : chosen) names.append(name).push_back('\0');
  RETURN_IF_ERROR(
      Git({"checkout-index", "--force", "-z", "--stdin", "--prefix=" + prefix},
          names)
          .status());
  for (const auto& [name, entry] : chosen) {
    if (entry.is_link()) Relink(name);
    if (entry.is_submodule())
      RETURN_IF_ERROR(FillSubmodule(name, entry.object));
  }
  return absl::OkStatus();
}

bool Checkout::HasChanged(const os::Path& place) const {
  return !Git({"--literal-pathspecs", "diff", "--quiet", "--no-ext-diff", "--",
               place.lexically_relative(root())})
              .ok();
}

absl::StatusOr<std::set<os::Path>> Checkout::Additions() const {
  ASSIGN_OR_RETURN(std::string listing,
                   Git({"ls-files", "--others", "--exclude-standard", "-z"}));
  // A new branch may have no commit.
  listing += Git({"ls-tree", "-r", "--name-only", "-z", "HEAD"}).value_or("");
  std::set<os::Path> files;
  for (const absl::string_view name :
       absl::StrSplit(listing, '\0', absl::SkipEmpty()))
    files.insert(top_ / std::string(name));
  return files;
}

absl::Status Checkout::FillSubmodule(const std::string& name,
                                     const std::string& commit) const {
  // The working tree does not have it either.
  if (!os::Exists(top_ / name / ".git")) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::unique_ptr<Checkout> inner,
                   Open(top_ / name, commit));
  RETURN_IF_ERROR(inner->Fill({inner->root()}));
  std::error_code error;
  rename(inner->root(), root() / name, error);
  return error ? absl::InvalidArgumentError(
                     absl::StrCat("cannot check out the submodule ", name, ": ",
                                  error.message()))
               : absl::OkStatus();
}

// Else an absolute one would lead to the present file, and one that leaves the
// repository nowhere.
void Checkout::Relink(const std::string& name) const {
  std::error_code error;
  const os::Path link = root() / name;
  const os::Path target =
      (top_ / name).parent_path() / read_symlink(link, error);
  if (error || !remove(link, error)) return;
  const std::optional<os::Path> then = Counterpart(target);
  create_symlink(then ? then->lexically_relative(link.parent_path()) : target,
                 link, error);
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
  ASSIGN_OR_RETURN(folder_, os::MakeTempFolder());
  const absl::StatusOr<std::string> top = Git({"rev-parse", "--show-toplevel"});
  if (!top.ok()) {
    std::error_code ignored;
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
                     " has no such commit; check its name. A shallow clone "
                     "needs `git fetch --deepen N`, or for a branch `git fetch "
                     "origin BRANCH:refs/remotes/origin/BRANCH`"));
  }
  commit_ = WithoutLineEnd(*commit);
  return Git({"read-tree", commit_}).status();
}

}  // namespace boardbench::revision
