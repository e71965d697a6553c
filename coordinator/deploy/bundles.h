// The agent's bundles on this machine.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_BUNDLES_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_BUNDLES_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "absl/status/statusor.h"
#include "common/base/mutex.h"
#include "common/os/files.h"

namespace boardbench::deploy {

struct Bundle {
  os::Path path;
  std::string bytes;
  std::string sha256;
};

// Thread-safe.
class Bundles {
 public:
  // In `chosen` unless empty, else $BOARDBENCH_BUNDLES, else where the package
  // or the checkout has them.
  explicit Bundles(const std::string& chosen);

  // Read once, and checked against the SHA256SUMS beside it.
  absl::StatusOr<const Bundle*> For(const std::string& architecture);

 private:
  std::vector<os::Path> folders_;
  Mutex mutex_;
  std::map<std::string, Bundle> loaded_ ABSL_GUARDED_BY(mutex_);
};

// A list that sha256sum wrote: lower-case digests by the names of their files,
// without folders.
using Checksums = std::multimap<std::string, std::string>;

// Skips lines that give no digest, such as a signature's. `file_name` is for
// messages only.
absl::StatusOr<Checksums> ParseChecksums(std::string_view bytes,
                                         const std::string& file_name);

}  // namespace boardbench::deploy

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_BUNDLES_H_
