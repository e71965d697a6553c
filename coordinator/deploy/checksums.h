// Lists of digests, as sha256sum writes them.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_CHECKSUMS_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_CHECKSUMS_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench {

// Lower-case digests by the names of their files, without folders.
using Checksums = std::multimap<std::string, std::string>;

// Skips lines that give no digest, such as a signature's. `file_name` is for
// messages only.
absl::StatusOr<Checksums> ParseChecksums(std::string_view bytes,
                                         const std::string& file_name);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_CHECKSUMS_H_
