// Takes the secrets out of a suite, before anything is made from it.
#ifndef BOARDBENCH_COORDINATOR_SUITE_SUITE_SECRETS_H_
#define BOARDBENCH_COORDINATOR_SUITE_SUITE_SECRETS_H_

#include <string>

#include "absl/status/statusor.h"
#include "common/base/secrets.h"
#include "common/os/files.h"
#include "coordinator/config/toml_file.h"

namespace boardbench::suite {

struct ConcealedSuite {
  // The same suite, line for line, with a mark for each secret.
  std::string text;
  // With those that `secrets` names, as far as the environment has them.
  Secrets secrets;
};

absl::StatusOr<ConcealedSuite> ConcealSuite(const config::TomlFile& file,
                                            const os::Path& directory);

// The same for a document that flags made, which has no text.
absl::StatusOr<Secrets> ConcealInPlace(config::TomlFile& file,
                                       const os::Path& directory);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_SUITE_SECRETS_H_
