// Files that hold credentials, and so go to a device only when a case names
// them.
#ifndef BOARDBENCH_COORDINATOR_SUITE_CREDENTIAL_FILES_H_
#define BOARDBENCH_COORDINATOR_SUITE_CREDENTIAL_FILES_H_

#include <map>
#include <utility>

#include "common/os/files.h"

namespace boardbench::suite {

// Looks at each file once, however many cases of a sweep would send it.
class CredentialFiles {
 public:
  // The names of `directory` itself and of those above it do not count.
  explicit CredentialFiles(os::Path directory)
      : directory_(std::move(directory)) {}

  // By the file's name or that of a folder in `path`, by where a link leads, or
  // by how it begins. `path` is relative to the directory.
  bool Contains(const os::Path& path);

 private:
  os::Path directory_;
  std::map<os::Path, bool> verdicts_;
};

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_CREDENTIAL_FILES_H_
