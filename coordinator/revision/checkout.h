// Files as a commit has them, in a temporary folder.
#ifndef BOARDBENCH_COORDINATOR_REVISION_CHECKOUT_H_
#define BOARDBENCH_COORDINATOR_REVISION_CHECKOUT_H_

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::revision {

// It has an index of its own, so the user's tree and index are only read.
// Errors are InvalidArgument.
class Checkout {
 public:
  // Of the repository that `directory` is in. It starts with no files.
  static absl::StatusOr<std::unique_ptr<Checkout>> Open(
      const os::Path& directory, const std::string& ref);

  Checkout(const Checkout&) = delete;
  ~Checkout();

  const std::string& commit() const { return commit_; }
  os::Path root() const { return folder_ / "tree"; }

  // Where a path of the working tree is here. Absent for one outside it.
  std::optional<os::Path> Counterpart(const os::Path& path) const;

  // Brings in the files whose paths start as one of these does, up to its first
  // wildcard. They are paths here. A link leads where it would have then.
  absl::Status Fill(const std::set<std::string>& wanted) const;

  // Whether the working tree has changed what the commit has at or below this
  // path here.
  bool HasChanged(const os::Path& place) const;

  // Where the commit lacks one of these, it is part of the change: the files
  // of the working tree that git does not ignore, or that HEAD has all the
  // same.
  absl::StatusOr<std::set<os::Path>> Additions() const;

 private:
  explicit Checkout(os::Path directory) : top_(std::move(directory)) {}

  absl::StatusOr<std::string> Git(const std::vector<std::string>& arguments,
                                  const std::string& input = "") const;
  absl::Status FillSubmodule(const std::string& name,
                             const std::string& commit) const;
  void Relink(const std::string& name) const;
  absl::Status Begin(const std::string& ref);

  os::Path top_;
  os::Path folder_;
  std::string commit_;
};

}  // namespace boardbench::revision

#endif  // BOARDBENCH_COORDINATOR_REVISION_CHECKOUT_H_
